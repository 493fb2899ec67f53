"""A product as it is published. The fields' docstrings are the API reference's descriptions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import with_config

NoTextReason = Literal[
    "too_few_reviews", "nothing_quotable", "not_english", "hidden", "withheld", "left_out"
]


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class KeyPoint:
    """One thing that reviewers say, with how many say it."""

    position: int
    """Its place among the summary's key points, from 0. It holds for one revision."""
    text: str | None
    """A short clause, or a quote. Null while it is hidden, or from a takedown to the next job."""
    polarity: str
    """`positive`, `negative` or `neutral`."""
    review_count: int
    """The distinct reviews that make this point."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Citation:
    """Words of a review that support one sentence of a summary."""

    position: int
    """The sentence's place in the summary, from 0. A sentence may have several citations."""
    sentence: str
    """That sentence, as it stands in the summary's `text`."""
    review_count: int | None = None
    """The reviews behind the sentence, of which its citations are a sample.

    Null if an earlier release wrote it.
    """
    review_id: str
    """The review that is cited."""
    start_char: int
    """Where `quote` starts in the review's text, in code points from 0."""
    end_char: int
    """Where it ends, exclusive."""
    quote: str
    """The reviewer's own words."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Summary:
    """What a group of reviews says: all of a product's, or those of an aspect, a rating or both."""

    product_id: str
    """The product's id."""
    aspect: str
    """The subject, such as `battery`. `overall` means all subjects."""
    rating: int
    """The stars of the group's reviews, 1 to 5. 0 means all reviews, unrated ones too."""
    text: str | None
    """The summary, machine-generated unless `pin` is `own`. If null, `no_text_reason` says why."""
    review_count: int
    """The distinct reviews in the group."""
    positive_count: int
    """Those that praise the aspect.

    Under `overall`, those of 4 or 5 stars, and those of 3 stars or none whose text leans to praise.
    """
    negative_count: int
    """Those that complain, counted likewise. On an aspect, one review may be on both sides."""
    unread_count: int = 0
    """Those that are not in English. They count toward ratings only."""
    mean_rating: float | None
    """The mean of the group's stars. Null if none of its reviews is rated."""
    predicted_stars: int | None
    """The stars, 1 to 5, that a sentiment model reads in `text`.

    Like all the scores, it is null with no text, and for the shop's own words.
    """
    sentiment_score: float | None
    """How well the text's tone fits the stars, 1 at best.

    It is `1 - log6(1 + abs(mean_rating - predicted_stars))`.
    """
    rouge1_precision: float | None
    """The share of the text's words that a review has, averaged over the group. 0 to 1."""
    rouge1_recall: float | None
    """The share of a review's words that the text has, averaged over the group. 0 to 1."""
    rouge2_precision: float | None
    """Like `rouge1_precision`, for pairs of adjacent words."""
    rouge2_recall: float | None
    """Like `rouge1_recall`, for pairs of adjacent words."""
    support_score: float | None
    """The share of the text's sentences that cite a review. 0 to 1."""
    profile: str
    """The way it was written: `fast`, `fused`, `fluent` or `paper`."""
    fingerprint: str
    """Stands for the models, options and pipeline that made it, and changes with any of them."""
    revision: int
    """The product's `revision`."""
    updated_at: datetime
    """When it was written, in UTC."""
    pin: str | None = None
    """`earlier` if the shop holds the text at an earlier one, and `own` if at its own words."""
    no_text_reason: NoTextReason | None = None
    """Why `text` is null. It is null where there is a text.

    - `too_few_reviews`: the group has fewer reviews than the product's minimum, 3 by default.
    - `nothing_quotable`: no opinion is clear and safe enough.
    - `not_english`: most of its reviews are in other languages.
    - `hidden`: an operator has hidden the product or this aspect.
    - `withheld`: after a takedown or a lifted hide, it waits for the next job to write it.
    - `left_out`: the shop has left out every sentence.
    """
    key_points: tuple[KeyPoint, ...]
    """The group's main points, in order of `position`."""
    citations: tuple[Citation, ...]
    """The evidence for each sentence of `text`, in order of `position`."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Product:
    """A product, how fresh its summaries are, and those that were asked for."""

    product_id: str
    """The id that its reviews came with."""
    name: str | None = None
    """The `product_name` that its reviews came with, if any."""
    category: str | None
    """The `category` that its reviews came with, if any."""
    revision: int
    """Rises with each change to what is published, and never repeats. 0 before the first."""
    state: str
    """`current`; `due`, if changes wait for a worker; `running`; or `failed`, if out of attempts.

    The last summaries stay published in every state.
    """
    due_since: datetime | None
    """When the oldest change that is not yet summarised arrived. Null if there is none."""
    summaries: tuple[Summary, ...]
    """`overall` first, then by aspect and rating. Empty before the first job."""

    def summary(self, aspect: str = "overall", rating: int = 0) -> Summary | None:
        found = (each for each in self.summaries if (each.aspect, each.rating) == (aspect, rating))
        return next(found, None)
