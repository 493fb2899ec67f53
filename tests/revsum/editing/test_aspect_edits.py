import pytest

from tests.support.catalogue import ScriptedModels, drain, once, refresher_of, review
from tests.support.edits import OWN_WORDS, publish, store_as_is, summary_of, texts_in_history


def published(service):
    return {each.aspect: each.review_count for each in service.show("a", rating=0).summaries}


def edits(service):
    return {each.aspect: each.becomes for each in service.aspect_edits("a")}


def test_aspects_are_renamed_merged_dropped_and_restored(service, database, command):
    before, aspects = published(service), service.aspects("a")
    for flags in (
        ("--rename", "Battery", " Battery  Life"),
        ("--rename", "camera", "speaker"),
        ("--drop", "wifi"),
    ):
        revision = service.show("a").revision
        assert command("aspects", "a", *flags).status == 0
        assert (service.show("a").state, service.show("a").revision) == ("due", revision + 1)
    drain(database)

    expected = {name: before[name] for name in before.keys() - {"battery", "camera", "wifi"}}
    merged = {"battery life": before["battery"], "speaker": before["speaker"] + before["camera"]}
    assert published(service) == expected | merged
    listed = {each["name"]: each["terms"] for each in command("aspects", "a", "--json").json}
    assert listed.keys().isdisjoint({"battery", "camera", "wifi"})
    assert "camera" in listed["speaker"]
    assert "Edited: wifi is dropped." in command("aspects", "a").out

    for name in ("battery life", "camera", "wifi"):
        assert command("aspects", "a", "--restore", name).status == 0
    drain(database)
    assert (published(service), service.aspects("a")) == (before, aspects)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("battery", "power"), ("power", "energy")], {"battery": "energy"}),
        ([("battery", "power"), ("power", "battery")], {}),
        ([("wifi", "camera"), ("camera", "extras")], {"wifi": "extras", "camera": "extras"}),
        ([("wifi", "camera"), ("camera", "wifi")], {"camera": "wifi"}),
    ],
)
def test_chains_and_cycles_come_to_one_step(service, steps, expected):
    for old, new in steps:
        service.rename_aspect("a", old, new)
    assert edits(service) == expected


def test_a_rename_never_unhides_text(service, database):
    service.pin("a", aspect="battery", text=OWN_WORDS)
    service.hide("a", aspect="battery", reason="a recall")
    for old, new in (("battery", "power"), ("power", "energy"), ("energy", "speaker")):
        service.rename_aspect("a", old, new)
        drain(database)
        assert summary_of(service, new).no_text_reason == "hidden"
        assert {each.aspect for each in service.history("a")} <= {"overall"}


@pytest.mark.parametrize("undo", ["restore", "delete"])
def test_a_hide_of_the_new_name_covers_the_old(service, database, undo):
    service.rename_aspect("a", "battery", "power")
    service.hide("a", aspect="power", reason="a recall")
    assert summary_of(service, "battery").text is None
    drain(database)
    service.restore_aspect("a", "power") if undo == "restore" else service.delete("a")
    publish(database)
    assert summary_of(service, "battery").no_text_reason == "hidden"


def test_one_unhide_lifts_the_hide_under_both_names(service, database):
    service.hide("a", aspect="battery", reason="a recall")
    service.rename_aspect("a", "battery", "power")
    service.unhide("a", aspect="power")
    drain(database)
    assert service.hidden() == []
    assert summary_of(service, "power").text


def test_pins_and_history_follow_a_rename_made_during_a_job(service, database):
    first = summary_of(service, "battery").text
    service.pin("a", aspect="battery", text=OWN_WORDS)
    store_as_is(database, review("a", "new", "The keyboard is lovely."))
    rename = once(lambda: service.rename_aspect("a", "battery", "power"))
    refresher_of(database, ScriptedModels(rename)).refresh()
    assert summary_of(service, "battery").text == OWN_WORDS
    drain(database)
    assert summary_of(service, "power").text == OWN_WORDS
    assert first in texts_in_history(service, "power")

    service.pin("a", aspect="power", revision=1)
    assert [(each.aspect, each.text) for each in service.pins()] == [("power", first)]
    service.restore_aspect("a", "power")
    drain(database)
    assert (summary_of(service, "battery").text, len(service.pins())) == (first, 1)


def test_in_a_merge_the_pin_of_the_aspect_that_stays_holds(service, database):
    for aspect in ("camera", "speaker"):
        service.pin("a", aspect=aspect, text=f"About the {aspect}.")
    service.rename_aspect("a", "camera", "speaker")
    drain(database)
    assert summary_of(service, "speaker").text == "About the speaker."
    service.restore_aspect("a", "camera")
    drain(database)
    assert summary_of(service, "camera").text == "About the camera."


def test_edits_that_cannot_be_made_are_refused(service, command):
    service.rename_aspect("a", "battery", "power")
    service.drop_aspect("a", "wifi")
    for flags, message in (
        (("--rename", "typo", "x"), "no aspect 'typo'"),
        (("--drop", "battery"), "no aspect 'battery'"),
        (("--rename", "camera", "Overall"), "reserved"),
        (("--drop", "overall"), "reserved"),
        (("--rename", "camera", "x" * 61), "up to 60"),
        (("--rename", "camera", "?!"), "word or phrase"),
        (("--rename", "camera", "x\udcff"), "word or phrase"),
        (("--rename", "camera", "camera"), "already"),
        (("--rename", "camera", "battery"), "was renamed to 'power'"),
        (("--rename", "camera", "wifi"), "was dropped"),
        (("--restore", "camera"), "no renamed"),
        (("--drop", "camera", "--restore", "wifi"), "one of"),
    ):
        finished = command("aspects", "a", *flags)
        assert finished.status == 1
        assert message in finished.err
    assert edits(service) == {"battery": "power", "wifi": None}
