import pytest

from db.editing import sentences
from db.editing.texts import CitedSentence, Text
from db.tables.editing import left_out, originals
from revsum import InputError, NotFoundError, Treatment
from tests.support.catalogue import drain, review, rows
from tests.support.edits import OWN_WORDS, add, store_as_is, summary_of

PRAISE, COMPLAINT = "Customers say it is light.", "However, some say it is loud."
QUOTE = "One reviewer writes: “It fell. It broke.”"


def text_of(*said, uncited=()):
    cited = (CitedSentence(n, each, 1, ()) for n, each in enumerate(said) if each not in uncited)
    return Text(text=" ".join(said), sentences=tuple(cited))


@pytest.mark.parametrize("uncited", [(), (PRAISE, COMPLAINT)])
@pytest.mark.parametrize(
    ("unwanted", "expected"),
    [
        (QUOTE, f"{PRAISE} {COMPLAINT}"),
        (PRAISE, f"Some say it is loud. {QUOTE}"),
        ("Some say it is loud.", f"{PRAISE} {QUOTE}"),
    ],
)
def test_the_rest_stays_word_for_word_but_no_text_opens_with_however(uncited, unwanted, expected):
    text = text_of(PRAISE, COMPLAINT, QUOTE, uncited=uncited)
    assert sentences.without(text, {sentences.digest(unwanted)}).text == expected


def test_a_sentence_goes_at_once_stays_out_and_comes_back(service, database, command):
    before = summary_of(service, rating=5)
    first, second, *rest = (each.text for each in service.sentences("a", rating=5))
    assert command("leave-out", "a", 1, "--rating", 5).status == 0
    assert f"1  (Left out.) {second}" in command("sentences", "a", "--rating", 5).out

    for _ in ("at once", "after a job"):
        edited = summary_of(service, rating=5)
        assert (edited.text, edited.pin) == (" ".join([first, *rest]), None)
        assert {c.position: c.sentence for c in edited.citations} == dict(enumerate([first, *rest]))
        assert edited.revision > before.revision
        assert (edited.key_points, edited.support_score) == (before.key_points, None)
        add(database, "The keyboard is awful.", rating=1)

    assert command("put-back", "a", second, "--rating", 5).status == 0
    restored = summary_of(service, rating=5)
    for name in ("text", "citations", "support_score"):
        assert getattr(restored, name) == getattr(before, name)


def test_a_sentence_stays_out_of_a_rewritten_text(service, database):
    unwanted = service.sentences("a")[0].text
    service.leave_out("a", unwanted)
    shortened = summary_of(service).text
    add(database, "The camera is terrible in the dark.", rating=1)
    assert summary_of(service).text != shortened
    assert unwanted not in summary_of(service).text
    assert [each.text for each in service.sentences("a") if each.is_left_out] == [unwanted]


def test_a_sentence_stays_out_in_other_words_until_it_is_put_back(service, database):
    unwanted = next(each for each in service.sentences("a") if "camera" in each.text)
    service.leave_out("a", unwanted.id)
    service.requeue("a", treatment=Treatment(profile="fast"))
    drain(database)
    [reworded] = [each for each in service.sentences("a") if each.is_left_out]
    assert reworded.text != unwanted.text
    assert "camera" in reworded.text
    assert "camera" not in summary_of(service).text
    service.put_back("a", reworded.id)
    assert reworded.text in summary_of(service).text


def test_a_sentence_stays_though_it_cites_the_same_opinions_as_one_left_out(service, database):
    service.pin("a", aspect="camera", text=OWN_WORDS)
    [original] = rows(database, "originals")
    [(_, said, count, spans)] = original.sentences
    twins = [(0, PRAISE, count, spans), (1, said, count, spans)]
    with database.write() as connection:
        connection.execute(originals.update().values(text=f"{PRAISE} {said}", sentences=twins))
    service.unpin("a", aspect="camera")
    service.leave_out("a", said, aspect="camera")
    assert summary_of(service, "camera").text == PRAISE


def test_a_summary_whose_every_sentence_is_left_out_says_so(service, database, command):
    [only] = service.sentences("a", aspect="camera", rating=5)
    with database.write() as connection:
        row = {"product_id": "a", "aspect": "camera", "rating": 5, "digest": only.id}
        connection.execute(left_out.insert(), row)
    service.requeue("a")
    drain(database)
    assert summary_of(service, "camera", 5).no_text_reason == "left_out"
    shown = command("show", "a", "--aspect", "camera", "--rating", 5).out
    assert "Every sentence is left out" in shown


def test_an_id_never_means_another_sentence(service, database):
    stale = next(each for each in service.sentences("a") if "camera" in each.text)
    store_as_is(database, review("a", "secret", "The camera is great."))
    drain(database)
    with pytest.raises(NotFoundError, match="may have been rewritten"):
        service.leave_out("a", stale.id)


def test_the_only_sentence_and_a_pinned_text_are_refused(service, database):
    with pytest.raises(InputError, match="only sentence left"):
        service.leave_out("a", 0, aspect="camera")
    service.leave_out("a", 0)
    shortened = summary_of(service).text
    service.pin("a", text=OWN_WORDS)
    with pytest.raises(InputError, match="is pinned"):
        service.leave_out("a", 1)
    service.requeue("a")
    drain(database)
    service.unpin("a")
    assert summary_of(service).text == shortened
