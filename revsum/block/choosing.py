"""Choose what is fit for shoppers from what is published."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, filterfalse

from sentencex import get_sentence_boundaries

from db.editing.sentences import as_opening
from db.excerpts import Excerpt, Material, Written
from revsum.block.values import Balance, Block, BlockAspect, BlockQuote, Side
from worker.pipeline.points.quoting import quote
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import OVERALL, Review, Span
from worker.pipeline.words import content_words, words

MOST_QUOTE_CHARS = 140
_MOST_ASPECTS = 12
_MOST_QUOTES = 3
_MOST_OF_A_REVIEW = 4 / 5
"""Of its words, over all the block's quotes: two chips must not show a half each."""
_MIXED_SHARE = 1 / 3
"""An aspect whose smaller side has more than this is mixed."""
_HEARD_SHARE = 1 / 4
"""A side with less than this would be overstated by one quote in three."""
_BETWEEN_STOPS = re.compile(r"\w(?:[^.!?“”]|\.(?=\d))*")
# Two of the writer's own frames.
_BALANCE = re.compile(r"Comments on the .+ are (?:mostly )?(positive|negative|mixed)\.\s*")
_HAZARD = re.compile(r"[^:“]* report a safety problem(?=:)")


def choose_block(product_id: str, material: Material) -> Block:
    chooser = _Chooser(material)
    overall = material.written.get(OVERALL)
    if not (overall and (text := chooser.text_of(overall))):
        return Block(product_id=product_id)
    aspects = [
        each
        for each in material.written.values()
        if each is not overall and not chooser.safety.forbidden_spans(each.aspect)
    ]
    aspects.sort(key=lambda each: (-each.review_count, each.aspect))
    return Block(
        product_id=product_id,
        text=text,
        is_edited=overall.pin == "own",
        is_shortened=text != overall.text.strip(),
        review_count=overall.review_count,
        positive_count=overall.positive_count,
        negative_count=overall.negative_count,
        aspects=tuple(map(chooser.aspect_of, aspects[:_MOST_ASPECTS])),
    )


class _Chooser:
    def __init__(self, material: Material) -> None:
        # The stored rows may be older than the phrases, or than these checks.
        self.safety = Safety(material.recipe.get("never_quote", ()))
        self._excerpts = sorted(filterfalse(_breaks_off, material.excerpts), key=_rank)
        self._whole_reviews = {tuple(words(each)) for each in material.short_reviews} - {()}
        self._hazard_reports = {tuple(words(each)) for each in material.hazard_reports}
        self._edited = [each.casefold() for each in material.before_leaving_out]
        self._words_shown = Counter[str]()
        self._gists_shown: set[frozenset[str]] = set()

    def text_of(self, summary: Written, balance: str | None = None) -> str | None:
        """Less the sentences that are unfit, or that state another balance than the chip's."""
        text = summary.text
        if summary.pin == "own":
            return text
        unfit, kept = self._unfit_spans(text), []
        for each in get_sentence_boundaries("en", text):
            faults = list(filter(Span(each["start_index"], each["end_index"]).overlaps, unfit))
            if not faults:
                stated = _BALANCE.fullmatch(each["text"])
                if not stated or balance in (None, stated[1]):
                    kept.append(each["text"])
            elif (warning := _HAZARD.match(each["text"])) and not self._unfit_spans(warning[0]):
                kept.append(f"{warning[0]}. ")
            elif any(tuple(words(fault.of(text))) in self._hazard_reports for fault in faults):
                # What is left would make the product seem safe.
                return None
        return as_opening("".join(kept).strip()) or None

    def aspect_of(self, summary: Written) -> BlockAspect:
        counts: dict[Side, int] = {
            "positive": summary.positive_count,
            "negative": summary.negative_count,
        }
        larger, smaller = sorted(counts, key=counts.__getitem__, reverse=True)
        share = counts[smaller] / sum(counts.values()) if counts[larger] else 1 / 2
        balance: Balance = "mixed" if share > _MIXED_SHARE else larger
        text = self.text_of(summary, balance)
        its = [each for each in self._excerpts if each.aspect == summary.aspect]
        others = list(self._quotes(its, smaller, text, int(share >= _HEARD_SHARE)))
        return BlockAspect(
            name=summary.aspect,
            balance=balance,
            review_count=summary.review_count,
            positive_count=summary.positive_count,
            negative_count=summary.negative_count,
            text=text,
            is_edited=summary.pin == "own",
            quotes=(*self._quotes(its, larger, text, _MOST_QUOTES - len(others)), *others),
        )

    def _quotes(
        self, excerpts: Sequence[Excerpt], side: Side, beside: str | None, count: int
    ) -> Iterator[BlockQuote]:
        """Of those that read equally well, each is for another of the summaries' sentences."""
        waiting = [each for each in excerpts if each.polarity == side]
        told, reviewers = Counter[str](), set[str]()
        while waiting and len(reviewers) < count:
            best = min(waiting, key=lambda each: (_flaws(each), told[each.sentence]))
            waiting.remove(best)
            text = quote(best.review_text[best.start : best.end])[:-1]
            if best.review_id in reviewers or text in (beside or "") or not self._take(best, text):
                continue
            told[best.sentence] += 1
            reviewers.add(best.review_id)
            yield BlockQuote(text=f"{text}.", polarity=side)

    def _take(self, excerpt: Excerpt, text: str) -> bool:
        gist, shown = content_words(text), self._words_shown[excerpt.review_id] + len(words(text))
        review = Review(review_id=excerpt.review_id, text=excerpt.review_text)
        if (
            gist in self._gists_shown
            or shown > _MOST_OF_A_REVIEW * len(words(review.text))
            or self._unfit_spans(text)
            or any(text.casefold() in each for each in self._edited)
            or not all(self.safety.quotable(review, [Span(excerpt.start, excerpt.end)]))
        ):
            return False
        self._words_shown[excerpt.review_id] = shown
        self._gists_shown.add(gist)
        return True

    def _unfit_spans(self, text: str) -> list[Span]:
        """What may not be quoted, and each run of sentences or quotation that is a whole review."""
        runs = combinations_with_replacement(_BETWEEN_STOPS.finditer(text), 2)
        spans = (Span(first.start(), last.end()) for first, last in runs)
        whole = [each for each in spans if tuple(words(each.of(text))) in self._whole_reviews]
        return whole + self.safety.forbidden_spans(text)


def _rank(excerpt: Excerpt) -> tuple[bool, int]:
    """A job has cited those that its models find clearest. This orders them with no model."""
    return not excerpt.is_main, abs(excerpt.end - excerpt.start - MOST_QUOTE_CHARS // 3)


def _flaws(excerpt: Excerpt) -> int:
    """A side that the stars belie is often misread, and what nobody else says often misfiled."""
    is_belied = excerpt.stars is not None and (
        excerpt.stars < 3 if excerpt.polarity == "positive" else excerpt.stars > 4
    )
    before = excerpt.review_text[: excerpt.start].rstrip(" ")
    return 2 * is_belied + (not excerpt.is_shared) + before[-1:].isalnum()


def _breaks_off(excerpt: Excerpt) -> bool:
    """The reviewer's sentence goes on with no punctuation, and this part may lack its sense."""
    rest = excerpt.review_text[excerpt.end - 1 :]
    return rest[:1].isalnum() and rest[1:].lstrip(" ")[:1].isalnum()
