"""Join clauses into "Customers say" prose. Frames that take a clause are always grammatical."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from worker.pipeline.values import OVERALL, KeyPoint, Polarity, Sentence
from worker.pipeline.write.joining import contrasted, either, listed, series
from worker.pipeline.write.plan import Plan
from worker.pipeline.write.quotes import in_own_words
from worker.pipeline.write.ranking import Item
from worker.pipeline.write.sentences import stating, telling
from worker.pipeline.write.themes import Theme

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
COUNTING_WORDS = frozenset(
    (
        *_NUMBERS,
        *"all every most many some several few fewer others another split older".split(),
        "mostly",
        "mixed",
    )
)
"""They say how many reviewers make a point."""
_MANY_SHARE, _MANY_REVIEWERS = 0.15, 5
_SOME_SHARE, _SOME_REVIEWERS = 0.05, 10
_MOST_CLAUSES = 3
_LEAD_SHARE = 0.25
"""Of the first point's count. A lesser point does not share its sentence."""
_BALANCES = {
    Polarity.POSITIVE: "mostly positive",
    Polarity.NEGATIVE: "mostly negative",
    Polarity.NEUTRAL: "mixed",
}
_VERBS = {
    Polarity.POSITIVE: ("say", "mention that", "note that"),
    Polarity.NEGATIVE: ("say", "report that", "complain that"),
}


class _Saying(NamedTuple):
    """A sentence, but for how it opens."""

    who: str
    what: str
    points: Sequence[KeyPoint] = ()
    themes: Sequence[Theme] = ()

    @property
    def reviewers(self) -> int:
        return len((self.points or self.themes)[0].members)


def as_prose(items: Sequence[Item], plan: Plan) -> list[Sentence]:
    """The larger side, the other, then any split. Hazards come before other complaints."""
    splits = [each for each in items if each.is_split]
    sums = [each.theme for each in items if each.theme and each.theme.is_balance]
    plain = [e for e in items if not (e.is_split or e.hazard_reports or e.theme in sums)]
    balance = [_balance(each) for each in sums if not _shows_balance(items, each)]
    larger = [each for each in plain if each.polarity is plan.side]
    # What most say leads, though a minority denies it.
    leading = [each for each in items[:1] if each.polarity is plan.side and each.has_majority]
    opening = [
        *balance,
        *_splits(leading, plan, opens=not balance),
        *_side(larger, plan, opens=not (balance or leading)),
    ]
    follows_praise = bool(opening) and plan.side is Polarity.POSITIVE
    hazards = [_hazard(each, turns=follows_praise) for each in items if each.hazard_reports]
    first = [*opening, *hazards] if follows_praise else [*hazards, *opening]
    smaller = [each for each in plain if each not in larger]
    one_sided = opening[len(balance) :] if _is_mixed(items) else opening
    turns = bool(one_sided) and not (follows_praise and hazards)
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
    if not items:
        return
    side = items[0].polarity
    current = [point for each in items if not each.has_stopped for point in each.points]
    worded = sorted((each for each in current if each.clause), key=lambda p: -len(p.members))
    verbs = cycle(_VERBS[side])
    common = max(_SOME_SHARE * plan.reviewers, 3)
    if opens and worded and len(worded[0].members) >= common and side is plan.side:
        least = max(_LEAD_SHARE * len(worded[0].members), 3)
        lead = [each for each in worded[:_MOST_CLAUSES] if len(each.members) >= least]
        yield stating(f"Customers {next(verbs)} {_listed(lead)}.", lead)
        worded, opens = worded[len(lead) :], False
    sayings = list(_points(worded, verbs, plan))
    if themes := [each.theme for each in items if each.theme]:
        sayings.append(_on_themes(themes, plan))
    for saying in sorted(sayings, key=lambda each: -each.reviewers):
        said = f"{saying.who}{_people(saying.who, opens=opens)} {saying.what}"
        text = _sentence(f"however, {said}" if turns else said)
        yield telling(text, saying.themes) if saying.themes else stating(text, saying.points)
        opens = turns = False
    for point in (each for each in current if not each.clause):
        own = in_own_words(point)
        yield stating(f"One reviewer writes: “{own.text}”", [own])
    for point in (each.points[0] for each in items if each.has_stopped and each.points[0].clause):
        yield stating(f"Older reviews say {point.clause}, but recent ones seldom do.", [point])


def _points(worded: Sequence[KeyPoint], verbs: Iterator[str], plan: Plan) -> Iterator[_Saying]:
    for who, alike in groupby(worded, lambda each: _who(each, plan)):
        its = list(alike)
        size = 2 if who == "one" else _MOST_CLAUSES
        for start in range(0, len(its), size):
            points, verb = its[start : start + size], next(verbs)
            if who != "one":
                what = f"{'also ' if start else ''}{verb} {_listed(points)}"
            elif len({each.members[0].review.voice for each in points}) < len(points):
                what = f"says {_listed(points)}"
            else:
                what = f"says {', and another that '.join(_clauses(points))}"
            yield _Saying(who, what, points=points)


def _on_themes(themes: Sequence[Theme], plan: Plan) -> _Saying:
    """As in "many are unhappy with the lid and the handle, and some with the price"."""
    if themes[0].aspect == OVERALL:
        return _Saying(_who(themes[0], plan), "are disappointed", themes=themes)
    mood = "happy" if themes[0].polarity is Polarity.POSITIVE else "unhappy"
    (who, first), *others = (
        (who, series([f"the {each.aspect}" for each in alike]))
        for who, alike in groupby(themes, lambda each: _who(each, plan))
    )
    what = series([f"are {mood} with {first}", *(f"{n} with {about}" for n, about in others)])
    return _Saying(who, what, themes=themes)


def _balance(theme: Theme) -> Sentence:
    return telling(f"Comments on the {theme.aspect} are {_BALANCES[theme.polarity]}.", [theme])


def _shows_balance(items: Sequence[Item], theme: Theme) -> bool:
    """A summary that is one split needs no word that opinion is mixed."""
    return theme.polarity is Polarity.NEUTRAL and items[0].is_split


def _is_mixed(items: Sequence[Item]) -> bool:
    return any(each.polarity is Polarity.NEUTRAL for each in items)


def _who(said: KeyPoint | Theme, plan: Plan) -> str:
    """No word claims more than the balance of the whole bears out."""
    who = quantifier(len(said.members), plan.reviewers)
    if who == "most" and _is_mixed(plan.items):
        who = "many"
    is_outvoted = said.polarity is Polarity.POSITIVE and plan.side is Polarity.NEGATIVE
    return "some" if is_outvoted and who == "many" else who


def _splits(items: Sequence[Item], plan: Plan, *, opens: bool) -> Iterator[Sentence]:
    frame = "opinions are split: "
    for item in items:
        points = [each if each.clause else in_own_words(each) for each in item.points]
        if item.has_majority:
            first, *others = contrasted(_clauses(points))
            larger, smaller = (quantifier(len(e.members), plan.reviewers) for e in points[:2])
            smaller = "some" if smaller == "many" else smaller
            people = _people(larger, opens=opens)
            who = "fewer say" if smaller == larger else f"{smaller} say{'s' * (smaller == 'one')}"
            said = f"{larger}{people} say {first}, but {who} {either(others)}"
        else:
            # Of three sides, the two complaints go together.
            sides = [each.polarity for each in points]
            points.sort(key=lambda each: sides.count(each.polarity))
            first, *others = contrasted(_clauses(points))
            said, frame = f"{frame}some say {first}, others that {either(others)}", ""
        yield stating(_sentence(said), points)


def _people(who: str, *, opens: bool) -> str:
    return {"one": " reviewer", "two": " reviewers"}.get(who, " customers" if opens else "")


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
