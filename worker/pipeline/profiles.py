"""The pipeline that each profile runs."""

from worker.pipeline.summarise import summarise

__all__ = ["summarise"]
