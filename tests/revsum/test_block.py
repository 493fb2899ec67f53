import gzip
from pathlib import Path

import pytest

import revsum
from revsum.block.values import BlockStyle
from tests.support.block import OPINIONS, rewrite, shoppers_reviews
from tests.support.catalogue import drain, execute, review, reviews_of, rows, store
from worker.pipeline.words import words

RELEASED = Path(__file__).parents[1] / "db/releases/a86ce15.db.gz"


@pytest.fixture
def service(database, database_url):
    with revsum.Revsum(database_url) as opened:
        yield opened


def publish(database, reviews=None, **treatment):
    store(database, reviews or shoppers_reviews("a"), **{"max_words": 12} | treatment)
    drain(database)


def chips(service, product_id="a"):
    return {each.name: each for each in service.block(product_id).aspects}


def quotes(service, product_id="a"):
    return [quote.text for each in chips(service, product_id).values() for quote in each.quotes]


def test_chips_have_the_published_counts_and_quotes_of_their_sides(service, database):
    publish(database)
    block, found = service.block("a"), chips(service)
    assert (block.text, block.review_count) == (service.show("a").summary().text, 11)
    assert [(e.name, e.balance, e.positive_count, e.negative_count) for e in block.aspects] == [
        ("battery", "positive", 4, 0),
        ("display", "mixed", 2, 2),
        ("speaker", "negative", 0, 3),
    ]
    for name, chip in found.items():
        sides = {"positive", "negative"} if name == "display" else {chip.balance}
        assert {each.polarity for each in chip.quotes} == sides
        assert len(chip.quotes) <= 3
        for quote in chip.quotes:
            [stars] = [stars for stars, said in OPINIONS if quote.text == f"{said}."]
            assert name in quote.text
            assert (stars > 3) == (quote.polarity == "positive")
    assert "id-" not in service.block_html("a")


@pytest.mark.parametrize("profile", ["fused", "fast", "paper"])
def test_no_review_is_shown_whole_or_in_all_its_parts(service, database, profile):
    short = [review("a", "short", "The camera is wonderful for birds!"), *reviews_of("a")]
    publish(database, [*shoppers_reviews("a"), *short], profile=profile, max_words=60)
    assert "wonderful for birds" in service.show("a").summary("camera").text

    block = service.block("a")
    assert block.text
    assert "camera" in chips(service)
    for text in (block.text, *(each.text or "" for each in block.aspects)):
        assert "The camera is wonderful for birds" not in text
    shown = {tuple(words(each)) for each in quotes(service)}
    for each in short:
        assert not {tuple(words(part)) for part in each.text.split(". ")} <= shown


def test_quotes_are_checked_though_the_stored_rows_were_not(service, database):
    publish(database)
    assert any("speaker" in each for each in quotes(service))
    execute(database, "UPDATE reviews SET text = replace(text, 'The speaker', 'jo@shop.com')")
    assert chips(service)["speaker"].quotes == ()
    rewrite(database, text="It is good. Write to jo@shop.com for one. It is light.")
    assert service.block("a").text == "It is good. It is light."


def test_a_banned_phrase_goes_before_the_next_job(service, database):
    publish(database, max_words=60)
    phrase = quotes(service)[0].removesuffix(".").split(" ", 3)[-1]
    Path("banned.txt").write_text(f"{phrase}\nspeaker\n")
    service.requeue("a", treatment=revsum.Treatment(never_quote="banned.txt"))
    html = service.block_html("a")
    assert "battery" in html
    assert phrase not in html
    assert "speaker" not in html.lower()


def test_hides_reach_the_block_at_once_and_after_a_job(service, database):
    both = "The battery and speaker are great for picnics"
    publish(database, [*shoppers_reviews("a"), review("a", "both", f"{both}. So we go each week.")])
    quoted = next(each for each in quotes(service) if "display" in each)
    review_id = next(r.review_id for r in rows(database, "reviews") if quoted in r.text)
    service.hide("a", aspect="speaker", reason="a recall")
    service.hide("a", review_id=review_id, reason="a recall")
    for _ in ("at once", "after a job"):
        html = service.block_html("a")
        assert "speaker" not in chips(service)
        assert not any(each in html for each in (quoted[:-1], "picnics", "recall"))
        drain(database)
    assert "battery" in chips(service)
    service.hide("a", reason="a recall")
    assert service.block("a").aspects == ()
    assert service.block_html("a") == "<!-- revsum block -->\n"


def test_with_no_summary_of_all_reviews_there_is_no_block(service, database):
    publish(database)
    rewrite(database, text=None)
    store(database, [review("waiting", "r")])
    for product_id in ("a", "waiting"):
        assert (service.block(product_id).text, service.block(product_id).aspects) == (None, ())
    service.delete("a")
    for product_id in ("a", "typo"):
        with pytest.raises(revsum.NotFoundError):
            service.block(product_id)


def test_the_shops_own_words_are_marked_as_its_own(service, database):
    publish(database)
    assert "Machine-generated from 11 reviews" in service.block_html("a")
    service.pin("a", text="Ask <us> at shop.com")
    head, _, panels = service.block_html("a").partition("<details")
    assert "Ask &lt;us&gt; at shop.com" in head
    assert "Edited by the shop" in head
    assert "Machine-generated" not in head
    assert panels.count("Machine-generated") == 3


def test_a_sentence_that_is_left_out_does_not_return_as_a_quote(service, database):
    twice = [
        review("a", f"{stars}-{week}", f"{said}. I bought it in week {week}.", stars)
        for stars, said in OPINIONS[5:7]
        for week in (1, 2)
    ]
    publish(database, twice, profile="fast", max_words=20)
    [first, *_] = service.sentences("a", aspect="display")
    service.leave_out("a", first.text, aspect="display")
    by_stars = service.show("a", aspect="display").summaries
    assert first.text in {each.sentence for summary in by_stars for each in summary.citations}
    assert first.text not in chips(service)["display"].text
    assert first.text not in quotes(service)


def test_a_review_of_several_sentences_is_not_shown_whole(service, database):
    publish(database)
    whole = f"{OPINIONS[0][1]}! I bought it in week 0."
    rewrite(database, text=f"It is good. {whole} One writes: “{whole}” It is 4.5 mm thin.")
    assert service.block("a").text == "It is good. It is 4.5 mm thin."


def test_a_shortened_text_says_so_and_gives_both_sides_counts(service, database):
    publish(database)
    assert "shortened" not in service.block_html("a")
    rewrite(database, text=f"{OPINIONS[0][1]}. I bought it in week 0. However, it is loud.")
    assert service.block("a").text == "It is loud."
    assert "shortened. Of those, 6 are positive and 5 negative." in service.block_html("a")


def test_a_report_of_a_hazard_is_not_dropped_from_among_the_praise(service, database):
    publish(database, [*shoppers_reviews("a"), review("a", "fire", "It caught fire.", 1)])
    warning = "It is good. However, at least two reviewers report a safety problem"
    rewrite(database, text=f"{warning}: one writes “It caught fire”, and one says it sparks.")
    assert service.block("a").text == f"{warning}."
    rewrite(database, text="It is good. It caught fire.")
    assert service.block("a").text is None


def test_no_text_states_another_balance_than_its_chip(service, database):
    publish(database)
    text = "Comments on the screen are mixed. However, some say it is dim."
    for aspect, shown in (("display", text), ("speaker", "Some say it is dim.")):
        rewrite(database, text=text, aspect=aspect)
        assert chips(service)[aspect].text == shown


def test_no_quote_stops_in_the_middle_of_a_phrase(service, database):
    publish(database)
    before = quotes(service)
    execute(database, "UPDATE reviews SET text = replace(text, '. I bought', ' if bought')")
    assert before
    assert quotes(service) == []


def test_a_database_of_the_first_release_has_blocks_before_it_is_rebuilt():
    Path("old.db").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with revsum.Revsum("sqlite:///old.db") as service:
        assert service.block("demo-laptop").text.startswith("The keyboard is great.")
        assert "camera" not in chips(service, "demo-laptop")
        assert chips(service, "demo-laptop")["battery"].quotes


def test_a_style_holds_only_colours_and_names_of_fonts():
    style = BlockStyle(accent="#1A56DB", color="eee", font="'Source Sans 3', Récia,serif")
    assert style.declarations() == (
        "--revsum-accent: #1A56DB;--revsum-color: #eee;"
        '--revsum-font: "Source Sans 3", "R\\0000e9 cia", serif;'
    )
    for value in ("red;}", "12", "url(x)", "</style>", 'a"b', "a\\", "a\nb", "a," * 12 + "a", ","):
        for name in ("accent", "color", "background", "font"):
            with pytest.raises(revsum.InputError, match=name):
                BlockStyle(**{name: value}).declarations()
