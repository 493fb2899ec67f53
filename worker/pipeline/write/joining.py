"""Put clauses side by side without repeating their subject."""

import re
from collections import defaultdict
from collections.abc import Sequence

# "It is not loud and fast" would deny both.
_BEING = re.compile(r"((?:it|they|the \w+(?: \w+)?) (?:is|are) )(?!not\b|no\b)(.+)")
_PART = re.compile(r"(the \w+) (?:is|are) (\w+)")
_DOING = re.compile(r"(it |they )(?!\w+ not\b|cannot\b|never\b)(.+)")


def listed(clauses: Sequence[str]) -> str:
    """As in "it is light and easy to use, and the battery lasts all day"."""
    parts = _sharing(_sharing_ends(clauses), _BEING)
    if not any(" and " in each for each in parts):
        parts = _sharing(parts, _DOING)
    return series(parts)


def either(clauses: Sequence[str]) -> str:
    """As in "it runs large or runs small"."""
    first, *others = clauses
    start = match[1] if (match := _BEING.match(first) or _DOING.match(first)) else ""
    return " or ".join([first, *(each.removeprefix(start) for each in others)])


def contrasted(clauses: Sequence[str]) -> list[str]:
    """As in "some say the screen is sharp, others that it is dim"."""
    first, *others = clauses
    for verb, pronoun in ((" is ", "it"), (" are ", "they")):
        subject, found, _ = first.partition(verb)
        if found and subject.startswith("the "):
            start = f"{subject}{verb}"
            others = [
                pronoun + each.removeprefix(subject) if each.startswith(start) else each
                for each in others
            ]
    return [first, *others]


def _sharing_ends(clauses: Sequence[str]) -> list[str]:
    """As in "the color and the print are lovely"."""
    subjects = defaultdict(list)
    for clause in clauses:
        match = _PART.fullmatch(clause)
        subjects[match[2] if match else clause].append((match[1] if match else "", clause))
    return [
        f"{series([subject for subject, _ in its])} are {end}" if its[1:] else its[0][1]
        for end, its in subjects.items()
    ]


def _sharing(clauses: Sequence[str], pattern: re.Pattern[str]) -> list[str]:
    ends = defaultdict(list)
    for clause in clauses:
        match = pattern.fullmatch(clause)
        start, end = match.groups() if match and " and " not in clause else (clause, "")
        ends[start].append(end)
    # The shortest first, so that a condition stays with the words that it came with.
    return [start + series(sorted(its, key=lambda e: e.count(" "))) for start, its in ends.items()]


def series(parts: Sequence[str]) -> str:
    *first, last = parts
    comma = "," if any(" and " in each for each in parts) else ""
    return f"{', '.join(first)}{comma} and {last}" if first else last
