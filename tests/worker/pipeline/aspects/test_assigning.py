import pytest

from tests.support.pipeline import opinions_in, workspace_of
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import Aspect, built_in_sets

SEAL = Aspect(name="seal", terms=("gasket",), cues=("leaks",), ignore=("seal of approval",))


def aspects_of(text, aspects):
    return [each.aspects for each in assign(opinions_in(text), aspects, workspace_of())]


@pytest.mark.parametrize(
    ("text", "aspects"),
    [
        ("The screen and speakers are great", ("display", "speaker")),
        ("The ssd is slow", ("storage",)),
        ("Stuck at a port for a horrible week", ()),
    ],
)
def test_a_built_in_aspect_goes_by_topic_and_target(text, aspects):
    assert aspects_of(text, built_in_sets()["electronics"]) == [aspects]


@pytest.mark.parametrize(
    ("text", "aspects"),
    [
        ("It came with a loose gasket", ("seal",)),
        ("It leaks", ("seal",)),
        ("A great seal of approval", ()),
    ],
)
def test_a_shops_own_terms_count_anywhere_in_an_opinion(text, aspects):
    assert aspects_of(text, [SEAL]) == [aspects]


def test_a_shops_own_name_takes_the_topic_that_means_the_same():
    assert aspects_of("Loud and horrible", [Aspect(name="the noise")]) == [("the noise",)]
