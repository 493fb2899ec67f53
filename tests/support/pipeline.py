"""Run the pipeline on a few made-up reviews."""

from tests.support.stand_in import StandInModels
from worker.pipeline.cache import MemoryCache, Workspace
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.summarise import summarise
from worker.pipeline.values import Review


def reviews_of(*items):
    """Each item is a text, a text and a rating, or a review."""
    reviews = []
    for index, item in enumerate(items):
        if not isinstance(item, Review):
            text, rating = (item, None) if isinstance(item, str) else item
            item = Review(review_id=f"r{index}", text=text, rating=rating)
        reviews.append(item)
    return reviews


def workspace_of(models=None):
    return Workspace(models=models or StandInModels(), cache=MemoryCache())


def opinions_in(*items, workspace=None):
    return find_opinions(reviews_of(*items), Safety(), workspace or workspace_of()).opinions


def summarised(*items, workspace=None, **recipe):
    recipe = Recipe(**{"aspects": "electronics", "profile": "fast", **recipe})
    return summarise(reviews_of(*items), recipe, workspace or workspace_of())


def summary_of(result, aspect="overall", rating=0):
    return next(s for s in result.summaries if (s.group.aspect, s.group.rating) == (aspect, rating))


def published_text(result):
    return " ".join(
        part.text
        for summary in result.summaries
        for part in (*summary.key_points, *summary.sentences)
    )
