"""What keeps jobs running: Celery, polling, the sweep and the logs."""
