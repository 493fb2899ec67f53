"""A summary's text with its scores and evidence, apart from the counts and the key points."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self

import sqlalchemy as sa

from db.statements import Row, chunks, insert, now
from db.tables import OF_TEXT, SCORES, citations, reviews, sources, summaries

Group = tuple[str, int]
"""A summary's aspect and rating."""
PinKind = Literal["earlier", "own"]

ANY_REVIEW = ""


class Span(NamedTuple):
    review_id: str
    start_char: int
    end_char: int
    checksum: int | None
    """Of the review when it was cited. After an edit the offsets mean nothing."""


class CitedSentence(NamedTuple):
    position: int
    text: str
    review_count: int | None
    spans: tuple[Span, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Text:
    text: str
    pin: PinKind | None = None
    scores: Mapping[str, float | None] = field(default_factory=dict)
    sentences: tuple[CitedSentence, ...] = ()
    sources: tuple[str, ...] = ()
    """The reviews that it rests on: those that it cites, or took words from."""

    @classmethod
    def from_stored(cls, row: Row) -> Self:
        sentences = (
            CitedSentence(position, text, count, tuple(map(Span._make, spans)))
            for position, text, count, spans in row["sentences"]
        )
        return cls(
            text=row["text"],
            pin=row["pin"],
            scores=row["scores"],
            sentences=tuple(sentences),
            sources=tuple(row["sources"]),
        )

    def stored(self, product_id: str, group: Group, **more: Any) -> Row:
        return key_of(product_id, group) | asdict(self) | more


class TextRows(NamedTuple):
    """Rows of the tables that a published text lies in."""

    summaries: Sequence[Row]
    citations: Sequence[Row]
    sources: Sequence[Row]


def group_of(row: Row) -> Group:
    return row["aspect"], row["rating"]


def key_of(product_id: str, group: Group) -> dict[str, Any]:
    return {"product_id": product_id, "aspect": group[0], "rating": group[1]}


def in_groups(table: sa.Table, product_id: str, groups: Iterable[Group]) -> sa.ColumnElement[bool]:
    is_one = sa.tuple_(table.c.aspect, table.c.rating).in_(list(groups))
    return (table.c.product_id == product_id) & is_one


def select_rows(connection: sa.Connection, query: sa.Executable) -> list[Row]:
    return [dict(row) for row in connection.execute(query).mappings()]


def rests_on(its_sources: Collection[str], review_ids: Collection[str]) -> bool:
    return ANY_REVIEW in its_sources or not set(its_sources).isdisjoint(review_ids)


def read_stored(connection: sa.Connection, table: sa.Table, product_id: str) -> dict[Group, Text]:
    found = select_rows(connection, table.select().filter_by(product_id=product_id))
    return {group_of(row): Text.from_stored(row) for row in found}


def read_published(
    connection: sa.Connection, product_id: str, groups: Collection[Group]
) -> dict[Group, Text]:
    """Those of the summaries that have a text."""
    if not groups:
        return {}
    found = (
        select_rows(connection, table.select().where(in_groups(table, product_id, groups)))
        for table in (summaries, citations, sources)
    )
    return from_rows(connection, product_id, TextRows(*found), groups)


def publish(connection: sa.Connection, product_id: str, texts: Mapping[Group, Text | None]) -> None:
    """Put texts into summaries that exist. Taking one away does not count as writing."""
    rows = as_rows(connection, product_id, texts)
    for row in rows.summaries:
        stamp = {"updated_at": now(connection)} if row["text"] else {}
        its = summaries.update().filter_by(**key_of(product_id, group_of(row)))
        connection.execute(
            its.values({name: row[name] for name in ("text", "pin", *SCORES)} | stamp)
        )
    connection.execute(citations.delete().where(in_groups(citations, product_id, texts)))
    of_text = sources.delete().filter_by(position=OF_TEXT)
    connection.execute(of_text.where(in_groups(sources, product_id, texts)))
    insert(connection, citations, rows.citations)
    insert(connection, sources, rows.sources)


def from_rows(
    connection: sa.Connection, product_id: str, rows: TextRows, groups: Collection[Group]
) -> dict[Group, Text]:
    cited = [row for row in rows.citations if group_of(row) in groups]
    checksums = _checksums(connection, product_id, {row["review_id"] for row in cited})
    spans: defaultdict[Group, dict[tuple[int, str, int | None], list[Span]]] = defaultdict(dict)
    for row in cited:
        sentence = row["position"], row["sentence"], row["review_count"]
        review_id = row["review_id"]
        span = Span(review_id, row["start_char"], row["end_char"], checksums.get(review_id))
        spans[group_of(row)].setdefault(sentence, []).append(span)
    behind: defaultdict[Group, set[str]] = defaultdict(set)
    for row in (*cited, *(row for row in rows.sources if row["position"] == OF_TEXT)):
        behind[group_of(row)].add(row["review_id"])

    texts = {}
    for row in rows.summaries:
        group = group_of(row)
        if group not in groups or row["text"] is None:
            continue
        # That profile writes from all of a group's reviews, and need not cite those that it used.
        if row["profile"] == "paper" and not row["pin"]:
            behind[group].add(ANY_REVIEW)
        sentences = (CitedSentence(*said, tuple(sorted(its))) for said, its in spans[group].items())
        texts[group] = Text(
            text=row["text"],
            pin=row["pin"],
            scores={name: row[name] for name in SCORES},
            sentences=tuple(sorted(sentences)),
            sources=tuple(sorted(behind[group])),
        )
    return texts


def as_rows(
    connection: sa.Connection, product_id: str, texts: Mapping[Group, Text | None]
) -> TextRows:
    """With only the text's columns of `summaries`, and no citation of a review edited since."""
    sentences = (each for text in texts.values() if text for each in text.sentences)
    cited = {span.review_id for each in sentences for span in each.spans}
    checksums = _checksums(connection, product_id, cited)
    columns: list[Row] = []
    spans: list[Row] = []
    behind: list[Row] = []
    for group, text in texts.items():
        key = key_of(product_id, group)
        blank = key | dict.fromkeys(("text", "pin", *SCORES))
        if text is None:
            columns.append(blank)
            continue
        columns.append({**blank, **text.scores, "text": text.text, "pin": text.pin})
        behind += [{**key, "position": OF_TEXT, "review_id": each} for each in text.sources]
        for position, sentence, count, its in text.sentences:
            place = {**key, "position": position, "sentence": sentence, "review_count": count}
            spans += [
                {**place, "review_id": review_id, "start_char": start, "end_char": end}
                for review_id, start, end, checksum in its
                if checksum is not None and checksum == checksums.get(review_id)
            ]
    return TextRows(columns, spans, behind)


def _checksums(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> dict[str, int]:
    query = sa.select(reviews.c.review_id, reviews.c.rating, reviews.c.text)
    return {
        review_id: zlib.crc32(f"{rating} {text}".encode())
        for chunk in chunks(review_ids)
        for review_id, rating, text in connection.execute(
            query.where(reviews.c.product_id == product_id, reviews.c.review_id.in_(chunk))
        )
    }
