from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.points.subject import Subject


def test_two_names_for_an_aspect_are_one_detail():
    subject = Subject(words=frozenset()).knowing(built_in_sets()["electronics"])
    assert subject.details("The screens are bright") == subject.details("The display is bright")
    assert subject.details("The screen is bright") != subject.details("The keyboard is bright")
