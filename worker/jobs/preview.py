"""The job's first two steps alone, with no lease and nothing published."""

from dataclasses import replace

from db.connection import Database
from db.snapshot import snapshot_of
from worker.jobs.model_holder import ModelHolder
from worker.jobs.rows import reviews_of
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import MemoryCache, Workspace
from worker.pipeline.progress import Progress
from worker.pipeline.read.opinions import Found, find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES, Recipe


def opinions_of(
    database: Database, product_id: str, holder: ModelHolder, progress: Progress
) -> Found:
    snapshot = snapshot_of(database, product_id)
    holder.models.load(READING_ROLES, progress)
    workspace = Workspace(models=holder.models, cache=MemoryCache(), progress=progress)
    found = find_opinions(reviews_of(snapshot), Safety(), workspace)
    aspects = Recipe.from_stored(snapshot.recipe).fixed_aspects(snapshot.category)
    if aspects is None:
        aspects = discover(found.opinions, Discovered(), workspace).aspects
    return replace(found, opinions=tuple(assign(found.opinions, aspects, workspace)))
