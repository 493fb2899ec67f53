import numpy as np

from db.reading import read_product
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    drain,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)
from tests.support.pipeline import published_text, summarised, summary_of, workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.paper.systems import publishable
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review

ASPECTS = (Aspect(name="battery"), Aspect(name="camera"))
PAPER = {"profile": "paper", "aspects": "paper"}


class Recording(StandInModels):
    def __init__(self):
        super().__init__()
        self.asked, self.groups = [], []

    def read_as_paper(self, questions, passages):
        self.asked += zip(questions, passages, strict=True)
        return super().read_as_paper(questions, passages)

    def blend(self, groups):
        self.groups += groups
        return super().blend(groups)


def by_paper(*items, models=None, **recipe):
    recipe = {"profile": "paper", "aspects": ASPECTS, "min_reviews": 1} | recipe
    return summarised(*items, workspace=workspace_of(models), **recipe)


def test_both_questions_are_asked_of_every_review_for_every_aspect():
    models, texts = Recording(), ["The battery is great.", "It came on time."]
    result = by_paper(*texts, ("", 4), models=models)
    questions = [
        form.format(aspect)
        for form in ("How is {}?", "What is opinion on {}?")
        for aspect in ("battery", "camera")
    ]
    assert sorted(models.asked) == sorted((each, text) for each in questions for text in texts)
    assert len(summary_of(result, "camera").group.reviews) == 2
    assert len(summary_of(result).group.reviews) == 3


def test_copycat_reads_every_opinion_in_groups_of_eight():
    models, texts = Recording(), [f"The battery lasts {hours} hours" for hours in range(19)]
    by_paper(*texts, models=models, aspects=ASPECTS[:1])
    assert [len(group) for group in models.groups] == [8, 8, 3]
    assert sorted(text for group in models.groups for text in group) == sorted(texts)


def test_bart_reads_the_longest_sentence_of_each_cluster_the_largest_first():
    class TwoTopics(StandInModels):
        def blend(self, groups):
            return ["Red is fine. Blue fades. Blue fades in the wash. Red is very fine. Blue runs."]

        def embed(self, texts):
            return np.array([["Red" in text, "Blue" in text] for text in texts], np.float32)

    result = by_paper("Fine.", models=TwoTopics(), aspects=ASPECTS[:1])
    assert summary_of(result).text == "Blue fades in the wash. Red is very fine."


def test_an_unsupported_sentence_stays_but_has_no_citation():
    class Inventing(StandInModels):
        def condense_as_paper(self, texts):
            return ["The battery is great. It comes with a free pony."] * len(texts)

    summary = summary_of(by_paper("The battery is great.", models=Inventing()))
    cited = {each.text: [e.text for e in each.evidence] for each in summary.sentences}
    assert cited == {
        "The battery is great.": ["The battery is great"],
        "It comes with a free pony.": [],
    }
    assert summary.scores.support_score == 0.5


def test_prose_says_which_summaries_bart_writes():
    reviews = [("The battery is great. The camera is dim.", 5), ("The battery died.", 1)]
    calls = {}
    for prose in ("overall", "all"):
        models = StandInModels()
        result = by_paper(*reviews, models=models, prose=prose)
        assert all(summary.text for summary in result.summaries)
        calls[prose] = models.calls["condense_as_paper"]
    assert calls["overall"] == 1 < calls["all"]


def test_a_small_group_has_counts_and_no_text():
    summary = summary_of(by_paper(("The battery is great.", 5), min_reviews=3), "battery")
    assert (summary.text, summary.scores, summary.group.positive_count) == (None, None, 1)


def test_forbidden_words_reach_neither_the_models_nor_the_summaries():
    models = Recording()
    result = by_paper(
        "The battery is great.",
        "For a battery write to sam@example.com today.",
        "The battery people are on 555 010 4477 now.",
        "Get a battery at https://example.com/deal instead.",
        "The Rival Brand battery is better.",
        Review(review_id="hidden", text="The battery smells of marmosets.", hidden=True),
        models=models,
        never_quote=("rival brand", "free pony"),
    )
    assert {text for group in models.groups for text in group} == {"The battery is great"}
    assert set(published_text(result).split()) == {"The", "battery", "is", "great."}
    assert len(summary_of(result, "battery").group.reviews) == 6


def test_a_phrase_that_two_sentences_make_together_is_not_published():
    sentences = ["I like rival.", "See www.example.com now.", "Brand new too.", "It is light."]
    assert publishable(sentences, Safety(["rival brand"])) == ("It is light.",)


def test_the_job_publishes_exact_spans_and_a_second_run_computes_nothing(sqlite_database):
    database = sqlite_database
    store(database, [*reviews_of("a"), review("a", "e", "🙂 Héllo. The camera is fine.")], **PAPER)
    assert drain(database) == ["published"]
    texts = {row.review_id: row.text for row in rows(database, "reviews")}
    opinions = rows(database, "opinions")
    assert len(opinions) == 7 * 10
    assert all(texts[o.review_id][o.start_char : o.end_char] == o.text for o in opinions)
    overall = read_product(database, "a").summary()
    assert overall.profile == "paper"
    assert overall.citations
    assert all(each.quote in each.sentence for each in overall.citations)

    models = ScriptedModels()
    store(database, [review("a", "stars only", "", 5)], **PAPER)
    assert drain(database, models) == ["published"]
    assert not models.calls


def test_a_deleted_review_leaves_no_word_behind(sqlite_database):
    class Garbling(ScriptedModels):
        def blend(self, groups):
            """Words of the reviews, in a sentence that no review supports."""
            return [f"Ponies {' '.join(group).replace('.', '')}." for group in groups]

    database = sqlite_database
    store(database, [*reviews_of("a"), review("a", "secret", SECRET, 3)], **PAPER)
    drain(database, Garbling())
    assert {"summaries", "cache"} <= tables_holding(database, SECRET_WORD)
    assert not rows(database, "citations")
    store(database, [deletion("a", "secret")], **PAPER)
    assert tables_holding(database, SECRET_WORD) == set()


def test_the_result_does_not_depend_on_how_the_reviews_arrived(sqlite_database):
    changes = reviews_of("a")
    for batch in (changes[:2:-1], changes[:3]):
        store(sqlite_database, batch, **PAPER)
        drain(sqlite_database)
    assert contents(sqlite_database) == built_from(changes, **PAPER)
