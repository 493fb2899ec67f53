from tests.support.pipeline import opinions_in, workspace_of
from worker.pipeline.aspects.discovery import MAIN_ASPECTS, MOST_ASPECTS, Discovered, discover
from worker.pipeline.aspects.sets import Aspect, built_in_aspects

KETTLE = [
    "This kettle is great. The spout drips.",
    "I love this kettle. The spout is stiff.",
    "This kettle is good. The spout is loose.",
]


def discovered(*texts, earlier=()):
    found = discover(opinions_in(*texts), Discovered(aspects=earlier), workspace_of())
    return found.aspects


def names(aspects):
    return [aspect.name for aspect in aspects]


def many(text, count=12):
    return [f"{text} Order number {number} came on a Tuesday." for number in range(count)]


def test_a_part_that_many_judge_is_found_and_the_product_itself_is_not():
    assert names(discovered(*KETTLE)) == ["spout"]


def test_opinions_that_name_no_target_make_an_aspect():
    assert names(discovered(*many("Loud and horrible."))) == ["noise"]


def test_two_words_for_one_topic_are_one_aspect():
    assert names(discovered(*many("The ink is poor."), *many("The cartridge leaks."))) == ["ink"]


def test_a_topic_that_the_fitting_set_counts_under_another_joins_it():
    found = discovered(*many("The material is thin."), *many("It is sheer and awful."))
    assert found == (built_in_aspects()["fabric"],)


def test_a_small_product_takes_the_set_that_fits_it():
    texts = ["The material is thin.", "The colour is lovely.", "The wifi is poor."]
    assert sorted(names(discovered(*texts))) == ["color", "fabric"]


def test_in_a_large_product_one_mention_is_no_aspect():
    found = discovered(*many("The material is thin.", 40), "The colour is lovely.")
    assert names(found) == ["fabric"]


def test_names_stay_and_a_second_look_changes_nothing():
    first = discovered(*KETTLE, earlier=(Aspect(name="photos"),))
    assert names(first) == ["photos", "spout"]
    assert discovered(*KETTLE, earlier=first) == first


def test_a_full_list_makes_room_for_a_topic_that_many_raise():
    full = tuple(Aspect(name=f"part{letter}") for letter in "abcdefghijklmnopqrstuvwxyz")
    texts = [*many("The ink is poor."), "The partb is good."]
    assert names(discovered(*texts, earlier=full[:MAIN_ASPECTS]))[-1] == "ink"
    at_the_limit = names(discovered(*texts, earlier=full[:MOST_ASPECTS][::-1]))
    assert (len(at_the_limit), at_the_limit[-2:]) == (MOST_ASPECTS, ["partb", "ink"])


def test_what_was_counted_of_opinions_that_have_gone_is_forgotten():
    kettle, loud, workspace = opinions_in(*KETTLE), opinions_in(*many("Loud.")), workspace_of()
    for opinions in ((*kettle, *loud), kettle[:-1], loud, kettle, (*kettle, *loud[:2]), ()):
        workspace.memory.begin_job()
        fresh = discover(opinions, Discovered(), workspace_of())
        assert discover(opinions, Discovered(), workspace) == fresh
