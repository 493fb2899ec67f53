import pytest
from worker.pipeline.read.analysis import analyse

from tests.support.stand_in import StandInModels
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.cache import MemoryCache, Workspace
from worker.pipeline.models.roles import Answer, Leaning
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review, Span


class Unsure(StandInModels):
    def polarity(self, texts, subjects):
        return [Leaning(log_odds=2.0, neutral=1.0) for _ in texts]

    def read(self, questions, passages):
        self.seen("read", passages)
        return [Answer(span=Span(0, 1), margin=-20.0) for _ in passages]


def opinions(models, *texts):
    reviews = [Review(review_id=str(number), text=text) for number, text in enumerate(texts)]
    workspace = Workspace(models=models, cache=MemoryCache())
    analyses = analyse(reviews, built_in_sets()["electronics"], Safety(), workspace)
    return [(each.text, each.polarity) for analysis in analyses for each in analysis.opinions]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("The battery is excellent.", set()),
        ("The battery is weak.", {"polarity"}),
        ("The battery is weak, the display is sharp.", {"polarity"}),
        ("After a week, the battery is weak.", {"polarity", "read"}),
    ],
)
def test_a_model_is_asked_only_where_its_answer_could_matter(text, asked):
    models = StandInModels()
    assert opinions(models, text)
    assert set(models.calls) - {"embed"} == asked


def test_a_sentence_that_many_reviews_have_is_computed_once():
    models = StandInModels()
    found = opinions(models, *(f"The battery is weak. Review {n} of many." for n in range(5)))
    assert len(found) == 5
    assert models.calls["polarity"] == 1


def test_the_reader_drops_a_passing_mention():
    models = Unsure()
    assert opinions(models, "I chose it for the battery.") == []
    assert models.calls["read"] == 1
