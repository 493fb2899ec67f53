"""Find the reviews that support each sentence. A sentence with none stays, uncited."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from worker.pipeline.cache import Workspace
from worker.pipeline.paper.entailment import Source, find_support
from worker.pipeline.paper.extraction import as_opinions
from worker.pipeline.paper.splitting import split_clauses
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Opinion, Review, Sentence
from worker.pipeline.words import content_words

_CANDIDATES = 3


class Evidence:
    """A product's clauses, searchable by their words."""

    def __init__(self, reviews: Sequence[Review], safety: Safety) -> None:
        self._clauses = [
            clause
            for review in reviews
            for clause in as_opinions(
                review, [(s, None) for s in split_clauses(review.text)], safety
            )
            if clause.clarity
        ]
        self._sizes = [len(content_words(clause.text)) for clause in self._clauses]
        self._using: defaultdict[str, list[int]] = defaultdict(list)
        for index, clause in enumerate(self._clauses):
            for word in content_words(clause.text):
                self._using[word].append(index)

    def cite(
        self,
        summaries: Sequence[Sequence[str]],
        review_ids: Sequence[frozenset[str]],
        workspace: Workspace,
    ) -> list[tuple[Sentence, ...]]:
        """Each summary's sentences, judged as other profiles' are, against its own reviews."""
        with workspace.stopwatch.timing("verify"):
            cases = [
                (text, {_source(clause): clause for clause in self._closest(text, allowed)})
                for texts, allowed in zip(summaries, review_ids, strict=True)
                for text in texts
            ]
        support = find_support([(text, list(offered)) for text, offered in cases], workspace)
        sentences = (
            Sentence(
                text=text,
                evidence=tuple(offered[each] for each in sources),
                review_count=len({each.review_id for each in sources}),
                generated=True,
            )
            for (text, offered), sources in zip(cases, support, strict=True)
        )
        return [tuple(next(sentences) for _ in texts) for texts in summaries]

    def _closest(self, sentence: str, review_ids: frozenset[str]) -> list[Opinion]:
        """For each of its clauses, those with most words in common and then fewest others."""
        found: list[int] = []
        for span in split_clauses(sentence):
            said = content_words(span.of(sentence))
            shared = Counter(index for word in said for index in self._using.get(word, ()))
            ranks = (
                (-count, self._sizes[index], index)
                for index, count in shared.items()
                if self._clauses[index].review.review_id in review_ids
            )
            found += [index for _, _, index in heapq.nsmallest(_CANDIDATES, ranks)]
        return [self._clauses[index] for index in found]


def _source(clause: Opinion) -> Source:
    return Source(
        text=f"{clause.text}.", polarity=clause.polarity, review_id=clause.review.review_id
    )
