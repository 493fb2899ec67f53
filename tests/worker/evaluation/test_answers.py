from pathlib import Path

import pytest

from worker.evaluation.answers import f1, reader_scores
from worker.evaluation.questions import Question, read_questions
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.roles import Answer
from worker.pipeline.values import Span


def read(text):
    Path("questions").write_text(text)
    return read_questions(Path("questions"))


@pytest.mark.parametrize(
    ("said", "truth", "expected"),
    [("The Lid!", "lid", 1), ("red lid", "lid", 2 / 3), ("", "", 1), ("", "lid", 0)],
)
def test_f1_is_squads(said, truth, expected):
    assert f1(said, truth) == pytest.approx(expected)


def test_a_reader_abstains_only_on_a_set_with_unanswerable_questions():
    answerable = Question(text="?", passage="red lid", labels=(Span(0, 3), Span(4, 7), None))
    unanswerable = Question(text="?", passage="red lid", labels=(None,))
    unsure = Answer(span=Span(4, 7), margin=-1)
    assert reader_scores([answerable], [unsure], 0) == {"exact_match": 100, "f1": 100}
    assert reader_scores([answerable, unanswerable], [unsure] * 2, 0) == {
        "exact_match": 50,
        "f1": 50,
        "f1_always_abstaining": 50,
        "answerable_f1": 0,
        "answerable_f1_never_abstaining": 100,
    }


def test_subjqa_rows_are_grouped_and_their_indices_trusted():
    questions = read(
        "q_review_id,question,review,human_ans_spans,human_ans_indices\n"
        '1,How?,It is loud. ANSWERNOTFOUND,LOUD,"(6, 10)"\n'
        '1,How?,It is loud. ANSWERNOTFOUND,ANSWERNOTFOUND,"(12, 26)"\n'
        '2,Why?,It is loud. ANSWERNOTFOUND,ANSWERNOTFOUND,"(12, 26)"\n'
    )
    assert [(each.passage, each.answers) for each in questions] == [
        ("It is loud.", ["loud"]),
        ("It is loud.", []),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no questions"),
        ('{"data": [', "cannot be read"),
        ("[1]", "cannot be read"),
        ('{"rows": []}', "has no field 'data'"),
        (
            '{"data": [{"paragraphs": [{"context": "red lid", "qas": [{"question": "?", '
            '"answers": [{"text": "lid", "answer_start": 0}]}]}]}]}',
            "'lid' is not at its answer_start",
        ),
    ],
)
def test_a_wrong_format_is_named(text, cause):
    with pytest.raises(RecipeError, match=cause):
        read(text)
