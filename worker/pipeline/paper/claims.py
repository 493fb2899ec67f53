"""Take a generated sentence apart into plain claims, which a small verifier judges far better.

A review says "The zip is stiff". It does not say that some customers report so.
"""

import re
from dataclasses import dataclass

from worker.pipeline.paper.splitting import split_clauses
from worker.pipeline.values import Polarity

_HOW_MANY = r"(?:some|many|most|several|a\ few|a\ number\ of|others?)\ (?:of\ the\ )?"
_PEOPLE = r"(?:(?:\w+ers?|\w+ors|guests|people|they)\ )"
_ADVERBS = r"(?:(?:also|often|\w+ly|have|do)\ )*"
_WHO = rf"(?:{_HOW_MANY}{_PEOPLE}?|{_PEOPLE}){_ADVERBS}"
_REPORTS = r"""says?|said|report(?:s|ed)?|not(?:e|es|ed)|mention(?:s|ed)?|think|feel|agree|states?
    |(?:complain(?:s|ed)?|find|found|like|love|appreciate|praise)(?=\ that\b)"""
_PRAISES = r"""praised?|loved?|liked?|appreciated?|admired?|valued?|raved?\ about
    |(?:enjoy|compliment|commend|applaud)(?:ed)?|are\ (?:pleased|happy|impressed|satisfied)\ with"""
_COMPLAINS = r"""complain(?:ed)?\ (?:about|of)|disliked?|critici[sz]ed?
    |(?:express(?:ed)?\ (?:dissatisfaction|disappointment|frustration)|are\ disappointed)\ with"""


@dataclass(frozen=True, kw_only=True, slots=True)
class Claim:
    wordings: tuple[str, ...]
    """Support for any one of them will do."""
    side: Polarity | None
    """If it speaks of praise or complaint, only key points on that side can support it."""


_FRAMES = [
    (re.compile(rf"(?ix){_WHO}(?:{verbs})\ (?:that\ )?(?=\w)"), wordings, side)
    for verbs, wordings, side in (
        (_REPORTS, ("{}", "It has {}"), None),
        (_PRAISES, ("I like {}", "It has {}", "{} is good"), Polarity.POSITIVE),
        (_COMPLAINS, ("I dislike {}", "It has {}", "{} is a problem"), Polarity.NEGATIVE),
        (r"find|found|consider(?:ed)?|described?", ("I find {}",), None),
    )
]
_SUBJECT = re.compile(
    rf"(?ix)(?:{_HOW_MANY})(?:(?:customer|user|buyer)s\ )?|(?:customer|user|buyer)s\ "
)
_SECOND_CLAUSE = re.compile(r"(?i),? (?:while|and|with) (?=(?:some|others|many|a few|several)\b)")
_REASON = re.compile(r"(?i), (?:saying|noting|citing|mentioning|stating|reporting|adding that) ")
_LIST = re.compile(r"(?i)(the|its) ((?:[\w-]+(?: [\w-]+)?, )+[\w-]+(?: [\w-]+)?,? and [\w -]+)")
_CONJUNCT = re.compile(r"(?i)(?:,? and|,| as well as) (?=(?:the|its|their|an?|it|they|that)\s)")


def plain_claims(sentence: str) -> list[Claim]:
    sentence = _REASON.sub("; they say ", sentence)
    clauses = (span.of(sentence) for span in split_clauses(sentence))
    claims = []
    for clause in (part for each in clauses for part in _SECOND_CLAUSE.split(each)):
        said, frames, side = _without_attribution(clause)
        said = re.sub(r"\btheir\b", "my", said)
        conjuncts = _CONJUNCT.split(said)
        if side is not None:
            conjuncts = [item for each in conjuncts for item in _listed(each)]
        # "The screen and the speakers are great" cannot be judged in halves.
        if side is None and min(len(each.split()) for each in conjuncts) < 3:
            conjuncts = [said]
        for conjunct in conjuncts:
            wordings = (frame.format(conjunct.removeprefix("that ")) for frame in frames)
            claims.append(
                Claim(wordings=tuple(f"{w[:1].upper()}{w[1:]}." for w in wordings), side=side)
            )
    return claims


def _listed(things: str) -> list[str]:
    """One article serves a whole list: "the grip, laces and sole"."""
    if not (match := _LIST.fullmatch(things)):
        return [things]
    return [f"{match[1]} {item}" for item in re.split(r",? and |, ", match[2])]


def _without_attribution(clause: str) -> tuple[str, tuple[str, ...], Polarity | None]:
    for pattern, frames, side in _FRAMES:
        if match := pattern.match(clause):
            return clause[match.end() :], frames, side
    if subject := _SUBJECT.match(clause):
        return clause[subject.end() :], ("We {}",), None
    return clause, ("{}",), None
