"""Join clauses into "Customers say" prose. Frames that take a clause are always grammatical."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby

from worker.pipeline.values import KeyPoint, Polarity, Sentence
from worker.pipeline.write.joining import contrasted, either, listed
from worker.pipeline.write.plan import Item, Plan
from worker.pipeline.write.quotes import in_own_words
from worker.pipeline.write.sentences import stating

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
COUNTING_WORDS = frozenset(
    (
        *_NUMBERS,
        *"all every most many some several few others another split older".split(),
    )
)
"""They say how many reviewers make a point."""
_MANY_SHARE, _MANY_REVIEWERS = 0.15, 5
_SOME_SHARE, _SOME_REVIEWERS = 0.05, 10
_MOST_CLAUSES = 3
_LEAD_SHARE = 0.25
"""Of the first point's count. A lesser point does not share its sentence."""
_EVEN = 2
"""A side with so many times the count of the next is said to be the larger."""
_VERBS = {
    Polarity.POSITIVE: ("say", "mention that", "note that"),
    Polarity.NEGATIVE: ("say", "report that", "complain that"),
}


def as_prose(items: Sequence[Item], plan: Plan) -> list[Sentence]:
    """The larger side, the other, then any split. Hazards come before other complaints."""
    splits = [each for each in items if each.is_split]
    plain = [each for each in items if not (each.is_split or each.hazard_reports)]
    larger = [each for each in plain if each.points[0].polarity is plan.side]
    # What most say leads, though a minority denies it.
    is_led = items[0].points[0].polarity is plan.side and items[0].is_split
    leading = splits[:1] if is_led and _has_majority(items[0].points) else []
    opening = [*_splits(leading, plan, opens=True), *_side(larger, plan, opens=not leading)]
    follows_praise = bool(opening) and plan.side is Polarity.POSITIVE
    hazards = [_hazard(each, turns=follows_praise) for each in items if each.hazard_reports]
    first = [*opening, *hazards] if follows_praise else [*hazards, *opening]
    smaller = [each for each in plain if each not in larger]
    turns = bool(opening) and not (follows_praise and hazards)
    last = _splits(splits[len(leading) :], plan, opens=False)
    return [*first, *_side(smaller, plan, opens=not first, turns=turns), *last]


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
    worded = sorted((each for each in current if each.clause), key=lambda p: -len(p.members))
    verbs = cycle(_VERBS[items[0].points[0].polarity] if items else ("",))
    common = max(_SOME_SHARE * plan.reviewers, 3)
    if opens and worded and len(worded[0].members) >= common and worded[0].polarity is plan.side:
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
                people = _people(who, opens=opens)
                said = f"{who}{people} {'also ' if start else ''}{verb} {_listed(points)}"
            yield stating(_sentence(f"however, {said}" if turns else said), points)
            opens = turns = False
    for point in (each for each in current if not each.clause):
        own = in_own_words(point)
        yield stating(f"One reviewer writes: “{own.text}”", [own])
    for point in (each.points[0] for each in items if each.has_stopped and each.points[0].clause):
        yield stating(f"Older reviews say {point.clause}, but recent ones seldom do.", [point])


def _splits(items: Sequence[Item], plan: Plan, *, opens: bool) -> Iterator[Sentence]:
    frame = "opinions are split: "
    for item in items:
        points = [each if each.clause else in_own_words(each) for each in item.points]
        if _has_majority(points):
            first, *others = contrasted(_clauses(points))
            larger, smaller = (quantifier(len(e.members), plan.reviewers) for e in points[:2])
            smaller = "some" if smaller == "many" else smaller
            people = _people(larger, opens=opens)
            who = "others say" if smaller == larger else f"{smaller} say{'s' * (smaller == 'one')}"
            said = f"{larger}{people} say {first}, but {who} {either(others)}"
        else:
            # Of three sides, the two complaints go together.
            sides = [each.polarity for each in points]
            points.sort(key=lambda each: sides.count(each.polarity))
            first, *others = contrasted(_clauses(points))
            said, frame = f"{frame}some say {first}, others that {either(others)}", ""
        yield stating(_sentence(said), points)


def _people(who: str, *, opens: bool) -> str:
    return " reviewers" if who == "two" else " customers" if opens else ""


def _has_majority(sides: Sequence[KeyPoint]) -> bool:
    return len(sides[0].members) >= _EVEN * len(sides[1].members)


def _hazard(item: Item, *, turns: bool) -> Sentence:
    points = [each if each.clause else in_own_words(each) for each in item.points]
    total = _number(len(item.hazard_reports))
    if points[0].clause and len(points[0].members) == len(item.hazard_reports):
        points, said = points[:1], points[0].clause
    else:
        said = ", and ".join(
            f"{_how_many_say(point)} {clause}"
            for point, clause in zip(points, _clauses(points), strict=True)
        )
    said = f"at least {total} reviewers report a safety problem: {said}"
    return stating(_sentence(f"however, {said}" if turns else said), points, item.hazard_reports)


def _how_many_say(point: KeyPoint) -> str:
    count = len(point.members)
    if not point.clause:
        return "one writes"
    return f"{_number(count)} {'says' if count == 1 else 'say'}"


def _clauses(points: Sequence[KeyPoint]) -> list[str]:
    return [each.clause or f"“{each.text.removesuffix('.')}”" for each in points]


def _listed(points: Sequence[KeyPoint]) -> str:
    return listed(_clauses(points))


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def _sentence(said: str) -> str:
    return f"{said[0].upper()}{said[1:]}."
