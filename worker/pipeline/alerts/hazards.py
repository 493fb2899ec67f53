"""Which complaints report a hazard. No one model is trusted alone.

The reader takes a dropped tablet for a hazard, and passes over "the battery swelled". So the
matcher proposes more, the reader sees each again without its review, and the verifier checks.
"""

from collections.abc import Sequence

import numpy as np

from worker.pipeline.cache import Workspace
from worker.pipeline.points.quoting import quote
from worker.pipeline.read.meanings import Said, meanings_of
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.values import Opinion, Review, Vectors
from worker.pipeline.verify.support import pair_of, supported

UNSPECIFIED = "danger"
_FIRE, _SHOCK, _BURST = "fire or burning", "sparks or shock", "swelling or explosion"
_INJURY, _ILLNESS = "injury", "illness or reaction"
_LITERAL = {
    "It caught fire.": _FIRE,
    "It is a fire hazard.": _FIRE,
    "Smoke came out of it.": _FIRE,
    "It smells of burning.": _FIRE,
    "The plastic melted.": _FIRE,
    "It sparks.": _SHOCK,
    "It gave me an electric shock.": _SHOCK,
    "The battery swelled up.": _BURST,
    "The battery exploded.": _BURST,
    "It burned my skin.": _INJURY,
    "It cut my finger.": _INJURY,
    "It gave me food poisoning.": _ILLNESS,
    "It caused an allergic reaction.": _ILLNESS,
    "It has a dangerous defect.": UNSPECIFIED,
}
_FIGURATIVE = {
    "It melted.": _FIRE,
    "It exploded.": _BURST,
    "It is a choking hazard.": _INJURY,
    "It is a safety hazard.": UNSPECIFIED,
    "It is dangerous.": UNSPECIFIED,
}
"""An app or a tight collar fits these too, so they count only where both readings saw a hazard."""
_MERE_FAULTS = (
    "It has a serious defect.",
    "It has a fatal defect.",
    "The screen shattered.",
    "It ripped.",
    "The coating is peeling.",
    "It gets hot.",
    "It smells bad.",
    "It smells of cigarette smoke.",
    "It burns the food.",
)
"""A complaint makes no claim that it is less like than it is like one of these."""
_KINDS = _LITERAL | _FIGURATIVE
_CLAIMS = list(_KINDS)
_CLOSENESS = (0.75, 0.64, -1)
"""How like a claim a complaint must be, by how many of its two readings saw a hazard."""
_CLAIMS_CHECKED = 3
_PLAIN = 0.7
"""The clarity at which the reader needs no bearing out: many hazards fit no claim."""


def find_hazards(
    complaints: Sequence[Opinion], vectors: Vectors, workspace: Workspace
) -> dict[Opinion, str]:
    """With the kind of each. `vectors` has a row for each complaint."""
    [claims] = meanings_of([Said([*_CLAIMS, *_MERE_FAULTS], ())], workspace)
    likeness = (vectors @ np.stack([each.vector for each in claims]).T).round(4)
    closeness, as_faults = np.hsplit(likeness, [len(_CLAIMS)])
    closeness[closeness < as_faults.max(1, keepdims=True)] = -np.inf
    is_near = (closeness[:, : len(_LITERAL)].max(1) >= _CLOSENESS[1]).tolist()
    suspects = {e: closeness[at] for at, e in enumerate(complaints) if e.is_hazard or is_near[at]}
    if not suspects:
        return {}
    alone = [Review(review_id=each.review.review_id, text=quote(each.text)) for each in suspects]
    found, tried = {}, {}
    for (each, row), reading in zip(suspects.items(), read_reviews(alone, workspace), strict=True):
        clarities = [mark.clarity for mark in reading.marks if mark.is_hazard]
        seen = each.is_hazard + bool(clarities)
        allowed = row if seen == 2 else row[: len(_LITERAL)]
        nearest = np.argsort(-allowed, kind="stable")[:_CLAIMS_CHECKED]
        tried[each] = [_CLAIMS[at] for at in nearest if row[at] >= _CLOSENESS[seen]]
        if seen == 2 and max(clarities) >= _PLAIN:
            found[each] = UNSPECIFIED
    held = supported((pair_of(e, claim) for e, its in tried.items() for claim in its), workspace)
    for each, its in tried.items():
        if made := [claim for claim in its if (quote(each.text), claim) in held]:
            found[each] = _KINDS[made[0]]
    return found
