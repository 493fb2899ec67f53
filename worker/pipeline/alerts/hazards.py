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
_KINDS = {
    "It caught fire.": "fire or burning",
    "It is a fire hazard.": "fire or burning",
    "Smoke came out of it.": "fire or burning",
    "It smells of burning.": "fire or burning",
    "The plastic melted.": "fire or burning",
    "It sparks.": "sparks or shock",
    "It gave me an electric shock.": "sparks or shock",
    "The battery swelled up.": "swelling or explosion",
    "The battery exploded.": "swelling or explosion",
    "It burned my skin.": "injury",
    "It cut my finger.": "injury",
    "It is a choking hazard.": "injury",
    "It made me vomit.": "illness or reaction",
    "It caused an allergic reaction.": "illness or reaction",
    "It has a dangerous defect.": UNSPECIFIED,
    "It is a safety hazard.": UNSPECIFIED,
}
_FIGURATIVE = {"It exploded.": "swelling or explosion", "It is dangerous.": UNSPECIFIED}
"""People say these of an app too, so they count only where both readings saw a hazard."""
_MERE_FAULTS = (
    "It has a serious defect.",
    "It has a fatal defect.",
    "The screen shattered.",
    "It ripped.",
    "The coating is peeling.",
    "It gets hot.",
    "It smells bad.",
    "It burns the food.",
)
"""The matcher proposes no complaint that is more like one of these than like a hazard."""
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
    is_near = (closeness.max(1) >= np.maximum(as_faults.max(1), _CLOSENESS[1])).tolist()
    suspects = {e: closeness[at] for at, e in enumerate(complaints) if e.is_hazard or is_near[at]}
    if not suspects:
        return {}
    alone = [Review(review_id=each.review.review_id, text=quote(each.text)) for each in suspects]
    found, tried = {}, {}
    for (each, row), reading in zip(suspects.items(), read_reviews(alone, workspace), strict=True):
        clarities = [mark.clarity for mark in reading.marks if mark.is_hazard]
        nearest = np.argsort(-row, kind="stable")[:_CLAIMS_CHECKED]
        least = _CLOSENESS[each.is_hazard + bool(clarities)]
        tried[each] = [_CLAIMS[at] for at in nearest if row[at] >= least]
        if each.is_hazard and clarities:
            tried[each] += _FIGURATIVE
            if max(clarities) >= _PLAIN:
                found[each] = UNSPECIFIED
    held = supported((pair_of(e, claim) for e, its in tried.items() for claim in its), workspace)
    for each, its in tried.items():
        if made := [claim for claim in its if (quote(each.text), claim) in held]:
            found[each] = (_KINDS | _FIGURATIVE)[made[0]]
    return found
