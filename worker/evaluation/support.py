"""How many of a system's sentences does an independent judge find in the reviews?"""

from collections.abc import Sequence

from sentencex import segment

from worker.evaluation.bench import Bench
from worker.pipeline.words import content_words

_ENTAILED = 0.5


def supported_share(
    summaries: Sequence[str], reviews: Sequence[Sequence[str]], bench: Bench
) -> float:
    """Every system is judged alike, whatever it cites.

    The premise is the review sentence with most words in common; failing that, the closest
    whole review; and last, the three closest sentences together.
    """
    claims = [
        (sentence.strip(), _premises(sentence, its))
        for summary, its in zip(summaries, reviews, strict=True)
        for sentence in segment("en", summary)
        if sentence.strip()
    ]
    judge, unsupported = bench.judge, claims
    bench.progress.begin("Judging sentences", 3)
    for attempt in range(3):
        chances = judge.entailment(
            [premises[attempt] for _, premises in unsupported], [claim for claim, _ in unsupported]
        )
        unsupported = [each for each, p in zip(unsupported, chances, strict=True) if p < _ENTAILED]
        bench.progress.advance(1)
    return 1 - len(unsupported) / max(len(claims), 1)


def _premises(claim: str, reviews: Sequence[str]) -> tuple[str, str, str]:
    said = content_words(claim)

    def distance(text: str) -> tuple[int, int]:
        return -len(said & content_words(text)), len(text)

    sentences = sorted((each for review in reviews for each in segment("en", review)), key=distance)
    return sentences[0], min(reviews, key=distance), " ".join(sentences[:3])
