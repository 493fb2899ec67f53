"""The paper's two summarisers. MRCBert is the one, then the other."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from sentencex import segment
from sklearn.cluster import AgglomerativeClustering

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.paper.copycat.tokens import GROUP_REVIEWS
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import VERSIONS
from worker.pipeline.sampling import sample_order
from worker.pipeline.values import Opinion, Span

_WARD_DISTANCE = 1.5
# Ward's method needs memory for every pair.
_MOST_CLUSTERED = 5000
# BART's window holds no more, and text beyond it must not change the cache's key.
_MOST_READ_WORDS = 1024
_GROUPS_PER_CHUNK = 128
_DOCUMENTS_PER_CHUNK = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class Document:
    sentences: tuple[str, ...]
    review_ids: frozenset[str]
    """All that went into them."""

    @classmethod
    def of(cls, opinions: Sequence[Opinion]) -> "Document":
        texts = (each.text for each in opinions)
        return cls(
            sentences=tuple(
                text if text.endswith((".", "!", "?")) else f"{text}." for text in texts
            ),
            review_ids=frozenset(each.review.review_id for each in opinions),
        )

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def inputs(opinions: Iterable[Opinion]) -> list[Opinion]:
    """Those that may be quoted, shuffled in a way that does not depend on their order."""
    return sorted(
        (each for each in opinions if each.clarity),
        key=lambda each: sample_order(
            digest(each.review.text, str(each.span), "".join(each.aspects))
        ),
    )


def copycat(
    groups: Sequence[Sequence[Opinion]], safety: Safety, workspace: Workspace
) -> list[Document]:
    """A review for each 8 inputs, and of those the longest sentence in each cluster."""

    def blend(chunk: Sequence[Sequence[str]]) -> list[bytes]:
        with workspace.stopwatch.timing("write"):
            return [text.encode() for text in workspace.models.blend(chunk)]

    def thin(chunk: Sequence[Sequence[str]]) -> list[bytes]:
        with workspace.stopwatch.timing("consensus"):
            return [json.dumps(_longest_of_clusters(each, workspace)).encode() for each in chunk]

    eights = [
        [group[first : first + GROUP_REVIEWS] for first in range(0, len(group), GROUP_REVIEWS)]
        for group in groups
    ]
    requests = [
        _request(Role.COPYCAT, [each.text for each in eight], Document.of(eight), workspace)
        for its in eights
        for eight in its
    ]
    blended = workspace.stored_or_computed(
        "Writing with Copycat", requests, blend, chunk_cost=_GROUPS_PER_CHUNK
    )
    reviews = (publishable(sentences_of(each.decode()), safety) for each in blended)
    documents, requests = [Document.of(group) for group in groups], []
    for its, source in zip(eights, documents, strict=True):
        sentences = [sentence for review in islice(reviews, len(its)) for sentence in review]
        requests.append(_request(Role.EMBEDDING, sentences[:_MOST_CLUSTERED], source, workspace))
    kept = workspace.stored_or_computed("Clustering sentences", requests, thin, chunk_cost=1)
    return [
        replace(source, sentences=publishable(json.loads(sentences), safety))
        for source, sentences in zip(documents, kept, strict=True)
    ]


def bart(documents: Sequence[Document], safety: Safety, workspace: Workspace) -> list[Document]:
    def condense(chunk: Sequence[Sequence[str]]) -> list[bytes]:
        with workspace.stopwatch.timing("write"):
            texts = [" ".join(words) for words in chunk]
            return [text.encode() for text in workspace.models.condense_as_paper(texts)]

    requests = [
        _request(Role.WRITER, each.text.split()[:_MOST_READ_WORDS], each, workspace)
        for each in documents
        if each.sentences
    ]
    step = "Writing with BART"
    texts = iter(
        workspace.stored_or_computed(step, requests, condense, chunk_cost=_DOCUMENTS_PER_CHUNK)
    )
    return [
        replace(each, sentences=publishable(sentences_of(next(texts).decode()), safety))
        if each.sentences
        else each
        for each in documents
    ]


def sentences_of(text: str) -> list[str]:
    found = (" ".join(each.split()) for each in segment("en", text))
    return [each for each in found if any(map(str.isalnum, each))]


def publishable(sentences: Sequence[str], safety: Safety) -> tuple[str, ...]:
    """A model can put together what no review said, and so can two sentences side by side."""
    while forbidden := safety.forbidden_spans(" ".join(sentences)):
        kept, start = [], 0
        for sentence in sentences:
            span = Span(start, start + len(sentence) + 1)
            if not any(map(span.overlaps, forbidden)):
                kept.append(sentence)
            start = span.end
        sentences = kept
    return tuple(sentences)


def _request(
    role: Role, texts: Sequence[str], source: Document, workspace: Workspace
) -> Request[Sequence[str]]:
    key = digest("paper", role, VERSIONS["paper"], workspace.models.fingerprint(role), *texts)
    return Request(key=key, item=texts, review_ids=source.review_ids)


def _longest_of_clusters(sentences: Sequence[str], workspace: Workspace) -> list[str]:
    """The largest cluster comes first, since BART may not read to the end."""
    rows = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
    if len(rows) < 2:
        return list(rows)
    vectors = workspace.models.embed(list(rows))[[rows[each] for each in sentences]]
    labels = AgglomerativeClustering(
        n_clusters=None, linkage="ward", distance_threshold=_WARD_DISTANCE
    ).fit_predict(vectors)
    clusters = defaultdict(list)
    for sentence, label in zip(sentences, labels, strict=True):
        clusters[label].append(sentence)
    return [max(each, key=len) for each in sorted(clusters.values(), key=len, reverse=True)]
