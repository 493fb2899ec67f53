"""Join clauses into "Customers say" prose. Frames that take a clause are always grammatical."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby

from worker.pipeline.values import KeyPoint, Polarity, Sentence
from worker.pipeline.write.plan import Item, Plan
from worker.pipeline.write.quotes import in_own_words
from worker.pipeline.write.sentences import stating

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
COUNTING_WORDS = frozenset(
    (*_NUMBERS, *"all every most many some several few others another split older".split())
)
"""They say how many reviewers make a point."""
_MANY_SHARE, _MANY_REVIEWERS = 0.15, 5
_SOME_SHARE, _SOME_REVIEWERS = 0.05, 10
_MOST_CLAUSES = 3
_LEAD_SHARE = 0.25
"""Of the first point's count. A lesser point does not share its sentence."""
_SPLIT_FRAMES = ("Opinions on the {} are split", "Views on the {} are split too")
_VERBS = {
    Polarity.POSITIVE: ("say", "mention that", "note that"),
    Polarity.NEGATIVE: ("say", "report that", "complain that"),
}


def as_prose(items: Sequence[Item], plan: Plan) -> list[Sentence]:
    """The larger side, any split, then the other side. Hazards come before other complaints."""
    plain = [each for each in items if not (each.split_on or each.hazard_reports)]
    hazards = [_hazard(each) for each in items if each.hazard_reports]
    divided = (each for each in items if each.split_on)
    splits = [_split(each, frame, plan) for each, frame in zip(divided, cycle(_SPLIT_FRAMES))]
    larger = [each for each in plain if each.points[0].polarity is plan.side]
    smaller = [each for each in plain if each not in larger]
    opening = list(_side(larger, plan, opens=True))
    rest = list(_side(smaller, plan, opens=not (opening or splits), turns=bool(opening)))
    if plan.side is Polarity.NEGATIVE:
        return [*hazards, *opening, *splits, *rest]
    return [*opening, *hazards, *splits, *rest]


def quantifier(count: int, reviewers: int) -> str:
    if count <= 2:
        return _NUMBERS[count]
    if 2 * count > reviewers:
        return "most"
    if count >= max(_MANY_SHARE * reviewers, _MANY_REVIEWERS):
        return "many"
    return "some" if count >= min(max(_SOME_SHARE * reviewers, 4), _SOME_REVIEWERS) else "a few"


def _side(
    items: Sequence[Item], plan: Plan, *, opens: bool, turns: bool = False
) -> Iterator[Sentence]:
    current = [each.points[0] for each in items if not each.has_stopped]
    worded = sorted(
        (each for each in current if each.clause), key=lambda p: (p.is_verdict, -len(p.members))
    )
    verbs = cycle(_VERBS[items[0].points[0].polarity] if items else ("",))
    if opens and worded and len(worded[0].members) > 2 and worded[0].polarity is plan.side:
        least = max(_LEAD_SHARE * len(worded[0].members), 3)
        lead = [each for each in worded[:_MOST_CLAUSES] if len(each.members) >= least]
        yield stating(f"Customers {next(verbs)} {_listed(lead)}.", lead)
        worded, opens = worded[len(lead) :], False
    for who, alike in groupby(worded, lambda each: quantifier(len(each.members), plan.reviewers)):
        its = list(alike)
        size = 2 if who == "one" else _MOST_CLAUSES
        for start in range(0, len(its), size):
            points, verb = its[start : start + size], next(verbs)
            if who == "one":
                said = f"one reviewer says {', and another that '.join(_clauses(points))}"
                if len({each.members[0].review.voice for each in points}) < len(points):
                    said = f"one reviewer says {_listed(points)}"
            else:
                people = " reviewers" if who == "two" or opens else ""
                said = f"{who}{people} {'also ' if start else ''}{verb} {_listed(points)}"
            yield stating(_sentence(f"however, {said}" if turns else said), points)
            opens = turns = False
    for point in (each for each in current if not each.clause):
        own = in_own_words(point)
        yield stating(f"One reviewer writes: “{own.text}”", [own])
    for point in (each.points[0] for each in items if each.has_stopped and each.points[0].clause):
        yield stating(f"Older reviews say {point.clause}, but recent ones seldom do.", [point])


def _split(item: Item, frame: str, plan: Plan) -> Sentence:
    points = [each if each.clause else in_own_words(each) for each in item.points]
    first, second = _clauses(points)
    counts = [len(each.members) for each in points]
    if min(counts) > 2:
        said = f"some say {first}, others that {second}"
    else:
        said = f"{_who_says(counts[0], plan)} {first}, while {_who_says(counts[1], plan)} {second}"
    return stating(f"{frame.format(item.split_on)}: {said}.", points)


def _hazard(item: Item) -> Sentence:
    points = [each if each.clause else in_own_words(each) for each in item.points]
    total = _number(len(item.hazard_reports))
    if len(points[0].members) == len(item.hazard_reports):
        points, said = points[:1], _clauses(points)[0]
    else:
        counts = [len(each.members) for each in points]
        said = ", and ".join(
            f"{_number(count)} {'says' if count == 1 else 'say'} {clause}"
            for count, clause in zip(counts, _clauses(points), strict=True)
        )
    text = _sentence(f"{total} reviewers report a safety problem: {said}")
    return stating(text, points, item.hazard_reports)


def _who_says(count: int, plan: Plan) -> str:
    who = quantifier(count, plan.reviewers)
    return f"{who} {'says' if count == 1 else 'say'}"


def _clauses(points: Sequence[KeyPoint]) -> list[str]:
    return [each.clause or f"“{each.text.removesuffix('.')}”" for each in points]


def _listed(points: Sequence[KeyPoint]) -> str:
    """Clauses with one subject share it: "it is light and easy to use"."""
    clauses = _clauses(points)
    for shared in ("it is ", "they are ", "it ", "they "):
        if all(each.startswith(shared) for each in clauses):
            clauses[1:] = [each.removeprefix(shared) for each in clauses[1:]]
            break
    *first, last = clauses
    comma = "," if any(" and " in each for each in clauses) else ""
    return f"{', '.join(first)}{comma} and {last}" if first else last


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def _sentence(said: str) -> str:
    return f"{said[0].upper()}{said[1:]}."
