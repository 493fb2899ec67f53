"""What must hold after any order of edits, takedowns and jobs. Each review has its own words."""

from collections import defaultdict
from contextlib import suppress
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from db.tables import metadata
from revsum import InputError, NotFoundError, Revsum, Treatment
from tests.support.catalogue import (
    PUBLISHED,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    drain,
    execute,
    once,
    refresher_of,
    review,
    store,
)
from tests.support.edits import OWN_WORDS, store_as_is

SAID = [
    (5, "The battery is great"),
    (5, "The battery is fast"),
    (1, "The battery is weak"),
    (1, "The speaker is tinny"),
    (5, "The speaker is clear"),
]
IDS = [f"r{number}" for number in range(len(SAID))]
MAY_HOLD_HIDDEN_WORDS = {"reviews", "opinions", "cache"}

ids = st.sampled_from(IDS)
names = st.sampled_from(["battery", "speaker", "power"])
aspects = st.sampled_from(["overall", "battery", "power"])


def refusable():
    return suppress(InputError, NotFoundError)


class Shop(RuleBasedStateMachine):
    def __init__(self, database, service):
        super().__init__()
        self.database, self.service = database, service
        service.delete("a")
        execute(database, "DELETE FROM hides", "DELETE FROM tombstones")
        self.numbers = count()
        self.words = defaultdict(set)
        self.deleted_words, self.erased = set(), set()
        self.reviews = {"last": review("a", "last", "The wifi is fine. It came on Monday.")}
        self.reviews |= {key: self.written(key, said) for key, said in zip(IDS, SAID, strict=True)}
        self.profile, self.seen = "fused", None
        store(database, list(self.reviews.values()), max_words=60)
        drain(database)
        # So that the first takedown already has a history, a pin and an original to reach.
        self.job("fast")
        self.pin("overall", age=1)
        self.leave_out_or_put_back("battery", 0)

    def written(self, review_id, said):
        word = f"zq{next(self.numbers)}x"
        self.words[review_id].add(word)
        return review("a", review_id, f"{said[1]} for {word}.", said[0])

    def hidden_words(self):
        return {word for each in self.service.hidden() for word in self.words[each.review_id]}

    @rule(review_id=ids, said=st.sampled_from(SAID))
    def write(self, review_id, said):
        if review_id not in self.erased:
            self.reviews[review_id] = self.written(review_id, said)
            store_as_is(self.database, self.reviews[review_id])

    @rule(review_id=ids, erase=st.booleans())
    def delete(self, review_id, erase):
        if erase:
            self.service.delete("a", review_id, erase=True)
            self.erased.add(review_id)
        else:
            store_as_is(self.database, deletion("a", review_id))
        self.reviews.pop(review_id, None)
        self.deleted_words |= self.words.pop(review_id, set())

    @rule(review_id=ids)
    def hide_review(self, review_id):
        with refusable():
            self.service.hide("a", review_id=review_id, reason="asked to")

    @rule(aspect=aspects | st.none())
    def hide_text(self, aspect):
        with refusable():
            self.service.hide("a", aspect=aspect, reason="asked to")

    @rule()
    def unhide(self):
        for each in self.service.hidden()[:1]:
            self.service.unhide("a", aspect=each.aspect, review_id=each.review_id)

    @rule(aspect=aspects, age=st.integers(0, 2))
    def pin(self, aspect, age):
        earlier = self.service.history("a", aspect=aspect, rating=0)
        revisions = [self.service.show("a").revision, *(each.revision for each in earlier)]
        with refusable():
            self.service.pin("a", aspect=aspect, revision=revisions[age % len(revisions)])

    @rule(aspect=aspects, quoted=st.none() | ids)
    def pin_own_words(self, aspect, quoted):
        quote = self.reviews[quoted].text if quoted in self.reviews else ""
        with refusable():
            self.service.pin("a", aspect=aspect, text=f"{OWN_WORDS} {quote}")

    @rule()
    def unpin(self):
        for each in self.service.pins()[:1]:
            self.service.unpin("a", aspect=each.aspect)

    @rule(aspect=aspects, position=st.integers(0, 1))
    def leave_out_or_put_back(self, aspect, position):
        with refusable():
            before = self.service.sentences("a", aspect=aspect)
            for chosen in before[position : position + 1]:
                change = self.service.put_back if chosen.is_left_out else self.service.leave_out
                change("a", chosen.id, aspect=aspect)
                after = self.service.sentences("a", aspect=aspect)
                assert [each for each in before if each not in after] == [chosen]

    @rule(aspect=names, name=st.none() | names)
    def rename_or_drop(self, aspect, name):
        with refusable():
            if name:
                self.service.rename_aspect("a", aspect, name)
            else:
                self.service.drop_aspect("a", aspect)

    @rule()
    def restore(self):
        for each in self.service.aspect_edits("a")[:1]:
            self.service.restore_aspect("a", each.aspect)

    @rule(profile=st.sampled_from(["fused", "fast", "paper"]))
    def job(self, profile):
        pins, self.profile = self.service.pins(), profile
        self.service.requeue("a", treatment=Treatment(profile=profile))
        assert set(drain(self.database)) == {"published"}
        assert self.service.pins() == pins

    @rule(review_id=ids, change=st.sampled_from(["write", "delete", "hide"]))
    def job_that_a_change_overtakes(self, review_id, change):
        changes = {
            "write": lambda: self.write(review_id, SAID[0]),
            "delete": lambda: self.delete(review_id, erase=False),
            "hide": lambda: self.hide_review(review_id),
        }
        self.reviews["last"] = self.written("last", (5, "The wifi is fine"))
        store_as_is(self.database, self.reviews["last"])
        results = refresher_of(self.database, ScriptedModels(once(changes[change]))).refresh()
        assert [each.outcome for each in results] == ["published"]

    @invariant()
    def words_that_were_taken_down_are_gone(self):
        hidden = self.hidden_words()
        with self.database.read() as connection:
            for name in metadata.tables:
                stored = connection.exec_driver_sql(f"SELECT * FROM {name}")
                held = repr(list(map(tuple, stored))).lower()
                gone = self.deleted_words | (set() if name in MAY_HOLD_HIDDEN_WORDS else hidden)
                assert not [word for word in gone if word in held], name

    @invariant()
    def a_hide_outranks_a_pin_and_a_pin_the_machine(self):
        hidden = {each.aspect for each in self.service.hidden() if not each.review_id}
        pins = {(each.aspect, each.rating): each for each in self.service.pins()}
        renamed = {each.aspect for each in self.service.aspect_edits("a")}
        summaries = self.service.show("a").summaries
        for each in summaries:
            pin = pins.get((each.aspect, each.rating))
            if hidden & {None, each.aspect}:
                assert (each.text, each.citations) == (None, ())
            elif each.aspect not in renamed:
                assert (each.pin and each.text) == (pin and pin.text)
        assert not any(hidden & {None, each.aspect} for each in self.service.history("a"))

    @invariant()
    def the_block_has_no_whole_review_or_hidden_word(self):
        block = self.service.block("a")
        assert not [word for word in self.hidden_words() if word in repr(block)]
        shown = [each.text or "" for each in (block, *block.aspects) if not each.is_edited]
        shown += [quote.text for each in block.aspects for quote in each.quotes]
        assert not [e for e in self.reviews.values() if any(e.text in text for text in shown)]

    @invariant()
    def each_change_is_in_the_feed(self):
        [(cursor,)] = execute(self.database, "SELECT max(cursor) FROM changes")
        rows = contents(self.database, PUBLISHED)
        assert self.service.show("a").revision == cursor
        assert self.seen is None or rows == self.seen[0] or cursor > self.seen[1]
        self.seen = rows, cursor

    def teardown(self):
        """Updates end in the rows of a rebuild, and undone edits leave no trace."""
        drain(self.database)
        updated = contents(self.database)
        execute(self.database, "DELETE FROM cache", "DELETE FROM originals")
        self.job(self.profile)
        assert contents(self.database) == updated

        execute(self.database, "DELETE FROM left_out")
        for listing, undo in (
            (self.service.hidden, self.unhide),
            (lambda: self.service.aspect_edits("a"), self.restore),
            (self.service.pins, self.unpin),
        ):
            while listing():
                undo()
        self.job(self.profile)
        clean = built_from(list(self.reviews.values()), max_words=60, profile=self.profile)
        assert contents(self.database) == clean


def test_no_order_of_edits_takedowns_and_jobs_breaks_a_promise(sqlite_database, tmp_path):
    # Shrinking a failure would take many minutes.
    limits = settings(
        max_examples=7,
        stateful_step_count=16,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with Revsum(f"sqlite:///{tmp_path}/test.db") as service:
        run_state_machine_as_test(lambda: Shop(sqlite_database, service), settings=limits)
