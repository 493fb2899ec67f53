"""The pages, rendered on the server. They need no JavaScript."""
