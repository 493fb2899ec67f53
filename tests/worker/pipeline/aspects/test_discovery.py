from tests.support.pipeline import reviews_of, workspace_of
from worker.pipeline.aspects.discovery import discover

KETTLE = [
    "This kettle is a great thing. The lid is stiff.",
    "I love this kettle, though the lid was hard to open.",
    "The spout is well shaped. The kettle is quick. The lid rattles.",
    "Bought this kettle in May. The spout drips. The thing is, it boils.",
    "The spout is too wide, and the thing is ugly.",
]
HANDLES = [f"The handle is {word}." for word in "warm hot short loose sticky".split()]


def names(found):
    return [aspect.name for aspect in found.aspects]


def test_parts_are_found_and_the_products_name_and_empty_words_are_not():
    assert sorted(names(discover(reviews_of(*KETTLE), None, workspace_of()))) == ["lid", "spout"]


def test_a_synonym_gets_the_built_in_name():
    texts = ["The material is thin.", "The material feels soft, nice colour.", "The colour is off."]
    assert sorted(names(discover(reviews_of(*texts), None, workspace_of()))) == ["color", "fabric"]


def test_aspects_change_only_when_reviews_double_and_then_keep_their_names():
    first = discover(reviews_of(*KETTLE), None, workspace_of())
    assert discover(reviews_of(*KETTLE, *HANDLES[:4]), first, workspace_of()) == first
    doubled = discover(reviews_of(*KETTLE, *HANDLES), first, workspace_of())
    assert names(doubled) == [*names(first), "handle"]


def test_another_look_can_be_asked_for():
    asked = discover(reviews_of(*KETTLE), None, workspace_of()).model_copy(update={"again": True})
    found = discover(reviews_of(*KETTLE, *HANDLES[:3]), asked, workspace_of())
    assert "handle" in names(found)
    assert not found.again
