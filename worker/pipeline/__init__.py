"""Reviews in, summaries out. Knows nothing of the database, Celery or the command line."""
