"""Tables, the work queue and named queries, on SQLite and Postgres."""
