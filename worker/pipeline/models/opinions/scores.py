"""What the network says of each word: the columns of its output."""

from worker.pipeline.values import Polarity

NOTHING, PRAISE, COMPLAINT, NEUTRAL, FOREIGN = range(5)
KINDS = slice(5)
"""A word is of one of these kinds."""
CUT, TARGET, HAZARD, CLARITY = range(5, 9)
"""Log-odds: that a stretch starts here; that the word names what is judged; that its opinion
reports a hazard; and that its opinion reads well alone."""
FIRST_TOPIC = 9

POLARITIES = {PRAISE: Polarity.POSITIVE, COMPLAINT: Polarity.NEGATIVE, NEUTRAL: Polarity.NEUTRAL}
