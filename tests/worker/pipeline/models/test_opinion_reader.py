"""The parts of the reader round its network."""

import numpy as np
import pytest
from transformers import BertTokenizer

from worker.pipeline.models.opinions import scores as column
from worker.pipeline.models.opinions.decoding import decode
from worker.pipeline.models.opinions.tokens import WINDOW_PIECES, Windower, split_words

VOCABULARY = "[PAD] [UNK] [CLS] [SEP] [MASK] a b ##b thumbs down sign".split()
TOPICS = ("lid", "zip", "other")


@pytest.fixture(scope="module")
def windower():
    return Windower(BertTokenizer(vocab={token: n for n, token in enumerate(VOCABULARY)}))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nice lidZip is bad", ["Nice", "lid", "Zip", "is", "bad"]),
        ("my iPad's 2.5", ["my", "iPad", "'", "s", "2", ".", "5"]),
        ("Wow!!! 👍🏽👍🏽 größe_x", ["Wow", "!!!", "👍🏽👍🏽", "größe", "_", "x"]),
    ],
)
def test_words(text, words):
    assert [span.of(text) for span in split_words(text)] == words


def test_an_emoji_goes_by_its_name(windower):
    (window,) = windower.windows("a 👎👎", split_words("a 👎👎"))
    assert [VOCABULARY[each] for each in window.pieces[1:-1]] == ["a", "thumbs", "down", "sign"]


@pytest.mark.parametrize("count", [1, 64, 65, 200, 1001])
def test_each_word_of_a_long_text_is_answered_for_once(windower, count):
    text = "a bb " * count
    windows = windower.windows(text, split_words(text))
    assert max(len(each.pieces) for each in windows) <= WINDOW_PIECES + 2
    first_pieces = [VOCABULARY[each.pieces[at]] for each in windows for at in each.positions]
    assert first_pieces == ["a", "b"] * count


def scored(*words):
    """Each word is the columns that are high."""
    scores = np.full((len(words), column.FIRST_TOPIC + len(TOPICS)), -9, np.float32)
    for row, high in zip(scores, words, strict=True):
        row[list(high)] = 9
    return scores


def test_a_text_is_cut_into_stretches_and_each_is_judged_whole():
    text, lid, other = "nice lid but it burnt me", column.FIRST_TOPIC, column.FIRST_TOPIC + 2
    burn = (column.COMPLAINT, column.HAZARD, other)
    scores = scored(
        (column.PRAISE, lid),
        (column.PRAISE, column.TARGET, lid),
        (column.NOTHING, column.CUT),
        (*burn, column.CUT),
        burn,
        (column.NOTHING, other),
    )
    marks = decode(text, split_words(text), scores, TOPICS).marks
    assert [(m.span.of(text), m.polarity, m.topics, m.is_hazard) for m in marks] == [
        ("nice lid", "positive", ("lid",), False),
        ("it burnt me", "negative", (), True),
    ]
    assert [each.of(text) for each in marks[0].targets] == ["lid"]


def test_an_endless_stretch_is_cut_and_loses_no_word():
    text = "good " * 500
    marks = decode(text, split_words(text), scored(*[(column.PRAISE,)] * 500), TOPICS).marks
    lengths = [len(each.span.of(text).split()) for each in marks]
    assert (sum(lengths), max(lengths) <= 80, len(marks) < 20) == (500, True, True)
