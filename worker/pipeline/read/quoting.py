"""How well a review's words stand alone, and how they are tidied to do so."""

import math
import re
from functools import lru_cache

from worker.pipeline.read.wording import weights
from worker.pipeline.values import Span
from worker.pipeline.words import NEGATIONS, VERDICT_WORDS, has_verb, words

_LONGEST_WORD = 20
_LEAD_IN = re.compile(
    r"""(?ix)(?:(?:
        and|but|also|plus|yet|still|anyway|anyways|oh|well(?=,)|so(?=,|\s(?:i|it|the)\b)|then
      | overall|all\ in\ all|in\ addition|additionally|finally|lastly|secondly|firstly|besides
      | (?:first|second|third|now|yes|again|that\ said|otherwise|other\ than\ that)
        (?=,|\s(?:i|it|the)\b)
      | (?:i\ )?(?:have\ to|must)\ say(?:\ that)?|come\ to\ find\ out
      | first\ of\ all|on\ the\ other\ hand|unfortunately|honestly|of\ course
    )\b[\s,:-]+)+"""
)
_LEAD_OUT = re.compile(r"(?i)[\s,]+(?:though|as well|too|also|either|however|and|lol)$")

# Each pattern that a clause matches multiplies its readability by the factor beside it.
_FLAWS = [
    (re.compile(pattern, re.IGNORECASE | re.VERBOSE), factor)
    for pattern, factor in (
        # It leans on what came before it.
        (
            r"""^(?:which|that|because|or|as|if|when|since|until|than|to|of|with|at|in
            |am|should\ (?:of|have)|trying)\b""",
            0.35,
        ),
        (r"^(?:those|both|mine|his|her|is|was|are|were|had|does(?!\ ?n)|did(?!\ ?n))\b", 0.5),
        (r"^(?:they|it)\b|\b(?:them|then|instead|anyway|again|there|either)$", 0.85),
        (r"\b(?:does|did|do|is|was|can|will|has)(?:\s?n[o'’]?t)?(?:\s(?:too|so|that))?$", 0.3),
        (r"\b(?:the|a|an|to|of|for|with|my|or|that|than)$", 0.3),
        (r"^(?:not\ only|too\ bad|not\ (?:overly|that|so)\b|now\b|such\ as|especially)", 0.35),
        (
            r"^(?:\w+\ )?(?:a\ )?(?:pity|shame|bummer)\b|(?:\bis|\bare|\bwas|['’]s)\ that\ \w+$",
            0.35,
        ),
        (r"^(?:otherwise|that['’]?s|\d+\s(?:does|did|is|was|of)\w*)\b|\bthat['’]?s\ the\b", 0.5),
        (r"\b(?:be|as|so|it['’]?s|are|were|very|because|if|when|and|but)$", 0.3),
        (r"^(?!amazing|stunning|charging|typing|gaming|shipping|sizing|\w*thing)\w{3,}ing\b", 0.6),
        (r"\b(?:the\ (?:other|first|second|new|old|last)\ one|this\ way|that\ one)\b", 0.6),
        (
            r"\b(?:as\ i\ said|mentioned|one\ exception|above|below|the\ (?:latter|former|same))\b",
            0.5,
        ),
        # It is about the reviewer, not the product.
        (
            r"""\b(?:wife|husband|hubby|sons?|daughters?|m[ou]m|mother|dad|father|sister|brother
            |grand(?:ma|pa|son|daughter|kid|child|mother|father)\w*|(?:boy|girl)?friends?|niece
            |nephew|aunt|uncle|he|she|birthday|christmas|xmas|gift|yesterday|today)\b""",
            0.35,
        ),
        (r"\b(?:her|his|him|(?:year|yr)s?[\s-]olds?)\b", 0.5),
        (r"\b(?:i|we)\s(?:\w+\s)?(?:bought|got|went|had|own|spoke|always)\b", 0.5),
        (r"^(?:they|\w+\ just)\s(?:said|agreed|told|sent|offered|asked)\b|^so\ if\b", 0.4),
        (
            r"""\b(?:i|we)\s(?:\w+\s)?(?:took|sent|thought|saw|wore|reset|gave|kept|put|knew|felt|\w*did
            |(?!lov|lik|enjoy|need|pleas|disappoint|impress|satisfi|amaz)\w{2,}ed)\b""",
            0.5,
        ),
        (r"\bi\s?(?:am|['’]m)?\s(?:usually|normally|typically|hate\ to|have\ (?:had|an?))\b", 0.5),
        (r"^(?:bought|got|took|went|sent|wore|(?!arriv|stopp|work|exceed)\w{3,}ed)\b", 0.4),
        (r"^(?:why|how|what|who|where|even\ (?:if|the)|after|before|once|for|on|like)\b", 0.5),
        (r"\b(?:i\ am|i['’]?m)\s(?:a\s)?\d|\d\s?(?:lbs?|pounds)\b|\d['’]\s?\d", 0.35),
        (r"\bi\s(?:\w+n['’]?t|never|do\ not)\s(?:use|need|know|own|want|care)\b", 0.4),
        (r"\b(?:i|we)\s(?:will\ have|have\ the|(?:am|are)\ \w+ing\ to)\b", 0.5),
        (r"\b(?:my|our)\s(?:kids?|child|children|family|boys?|girls?|parents)\b", 0.5),
        (r"\b(?:i|my|me|we|our)\b", 0.8),
        (r"\b(?:reviews?|reviewers?|stars?|thanks?|amazon)\b", 0.6),
        # It would look untidy.
        (r"\b(?:an?|size)\s(?:\w+\s)?\d+$", 0.5),
        (r"[$€£]\s?\d|\d\s?[$€£]", 0.7),
        (r"[()\"“”:/*#=+!?&]|\.\s", 0.65),
        (r"([a-z])\1\1|[a-z]\.[a-z]{2}", 0.5),
        (r"\ba\ (?!one|once|eu)[aeio][a-z]|^\w+,\ (?:and|so)\b", 0.5),
        (r"\b(?:fuck\w*|shit\w*|bitch\w*|asshole\w*|damn\w*|crap\w*|suck(?:s|ed)?|wtf)\b", 0.2),
    )
]


def readability(review_text: str, span: Span) -> float:
    """From 1 for a plain, whole sentence down to 0 for one with no words."""
    core = _core(span.of(review_text))
    found = words(core)
    if not found:
        return 0.0
    score = min(0.4 + 0.15 * len(found), 1.0, math.pow(18 / len(found), 0.8))
    for pattern, factor in _FLAWS:
        if pattern.search(core):
            score *= factor
    if review_text.startswith("?", span.end):
        score *= 0.2
    if re.search(r"\b[A-Z]{5,}\b", core):
        score *= 0.7
    if core.count("(") != core.count(")") or re.search(r"\b[A-Z]{2}[a-z]{2}", core):
        score *= 0.4
    if not has_verb(core):
        score *= 0.45 if VERDICT_WORDS.isdisjoint(found) else 0.75
    return max(score * math.prod(map(_familiarity, found)), 0.01)


def quote(text: str) -> str:
    """The clause as a sentence. Only spacing, capitals and linking words change."""
    core = _core(text)
    if core.isupper():
        core = core.lower()
    core = re.sub(r"\bi\b(?![.-])", "I", core)
    if not core[1:2].isupper():
        core = core[:1].upper() + core[1:]
    return f"{core}."


@lru_cache(maxsize=1 << 16)
def _familiarity(word: str) -> float:
    """Words that few shoppers use are often misspelt, most of all if one slip from a common one."""
    known = weights()
    if not word.isalpha() or word in known or word in NEGATIONS:
        return 1.0
    inner = range(1, min(len(word), _LONGEST_WORD) - 2)
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inner)
    doubled = (word[: at + 1] + word[at:] for at in inner)
    return 0.6 if len(word) > 5 and any(each in known for each in (*swapped, *doubled)) else 0.88


def _core(text: str) -> str:
    text = " ".join(text.split())
    text = re.sub(r" ?(['’]) (?=(?:s|t|m|d|ll|re|ve)\b)", r"\1", text)
    text = re.sub(r" (?=[,;:!?%)]|\.(?!\d))|(?<=\() ", "", text)
    if text.count("(") != text.count(")"):
        text = text.strip("()")
    if sum(map(text.count, '"“”')) == 1:
        text = re.sub(r'^["“]|(?<!\d)["”]$', "", text)
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    return _LEAD_OUT.sub("", text).rstrip(" ,.!?")
