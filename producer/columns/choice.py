"""Give each field a column: names first, and content where they are silent or mislead."""

from collections.abc import Sequence

from producer.columns.clues import CLUES, mentions
from producer.columns.content import Content, Sample
from producer.columns.doubts import Doubt, column_flag
from producer.columns.names import Named, free, listed, same_name
from producer.layouts import name_key
from producer.options import ReadOptions

_CLEARLY_MORE = 2.5
"""How many times more text a column must hold than another to be the review beside it."""
_HOLDS = {
    "text": ("words varied", "prose"),
    "pros": ("words",),
    "cons": ("words",),
    "rating": ("numbers", "flags"),
    "created_at": ("dates", "datable"),
}
"""A column with none of these traits belies its name."""


class Choice:
    """The column of each field. One that is in doubt has the likeliest."""

    def __init__(self, named: Named, sample: Sample, options: ReadOptions, stem: str) -> None:
        self.by_field = dict(named.by_field)
        self.found_by_content: set[str] = set()
        self.overruled: dict[str, str] = {}
        """For a field, the column that has its name and was not used for it."""
        self.doubts: list[Doubt] = []
        self._sample = sample
        self._options = options
        self._stem = stem

        for field, names in named.by_field.items():
            if len(names) == 1 and field not in options.columns and self._misleads(field, names[0]):
                self.overruled[field] = self.by_field.pop(field)[0]
        for field, names in named.contested.items():
            self._settle_contest(field, names)
        given = {"product_id"} if options.product is not None else set()
        if "product_id" in named.layout.columns:
            given.add("product_id")
        for field in CLUES:
            if field not in self.by_field and field not in given:
                self._find(field)
            # With nothing better to go on the name stands, and bad values are reported row by row.
            kept = field in ("text", "rating", "created_at") and field not in self.by_field
            if kept and self.overruled.get(field) in self.unused:
                self.by_field[field] = (self.overruled.pop(field),)
            if field == "rating" and "text" not in self.by_field:
                self._ask_for_text()
        if not self.by_field.get("product_id") and options.product is None:
            self._ask_for_product(offer_columns="product_id" not in {*given, *options.columns})
        if not any(map(self.by_field.get, ("text", "pros", "cons", "rating", "deleted"))):
            self._ask("text", self._nothing_like("review text"), self._free())

    @property
    def unused(self) -> list[str]:
        return free(list(self._sample.columns), self.by_field)

    @property
    def _has_sides(self) -> bool:
        return "pros" in self.by_field or "cons" in self.by_field

    def _free(self) -> list[Content]:
        return [self._sample.columns[name] for name in self.unused]

    def _misleads(self, field: str, name: str) -> bool:
        column = self._sample.columns[name]
        if not column.values:
            return False
        if field == "review_id":
            return name_key(name) == "id" and self._is_shared_by_reviews(name)
        if field in _HOLDS and not column.has_any(_HOLDS[field]):
            return True
        return field == "created_at" and any(
            self._is_better_date(rival, column) for rival in self._free()
        )

    def _is_shared_by_reviews(self, name: str) -> bool:
        rows = [row for row in self._sample.rows if name in row]
        key = (name, *self.by_field.get("product_id", ()))
        keys = {tuple(map(row.get, key)) for row in rows}
        versions = {tuple(row.items()) for row in rows}
        is_log = "updated_at" in self.by_field or "deleted" in self.by_field
        return not is_log and len(versions) > max(2 * len(keys), 4)

    @staticmethod
    def _is_better_date(rival: Content, named: Content) -> bool:
        """A scraper's own time is often under the plainest name, and hardly varies."""
        clue = CLUES["created_at"]
        if not clue.suits(rival):
            return False
        plain, says_so = not mentions(named.name, clue.prefer), mentions(rival.name, clue.prefer)
        bunched = len(set(named.days)) <= 2 < len(set(rival.days))
        return bool(plain + bool(says_so) + bunched >= 2)

    def _settle_contest(self, field: str, names: Sequence[str]) -> None:
        if len(set(names)) == 1:
            raise same_name(names)
        rivals = [self._sample.columns[name] for name in names]
        fitting = [each for each in rivals if each.has_any(_HOLDS.get(field, ("values",)))]
        if field == "text":
            fitting = [each for each in fitting if each.prose] or fitting
        elif field == "title":
            fitting = _best(field, fitting)
        if len(fitting) == 1:
            self._take(field, fitting[0])
        else:
            self._ask(field, _more_than_one(field, fitting or rivals), fitting or rivals)

    def _find(self, field: str) -> None:
        suited = [
            column
            for column in self._free()
            if CLUES[field].suits(column) and column.name != self.overruled.get(field)
        ]
        if field == "text":
            suited = [column for column in suited if not _names_products(column)]
            if self._has_sides:  # A body is then optional, so a long label must not pass for one.
                suited = [each for each in suited if each.sentences or not each.repeated]
            suited = [column for column in suited if column.prose] or suited
        elif field == "rating":
            suited = [column for column in suited if not column.flags] or suited
        best = _best(field, suited)
        if field == "text" and len(best) > 1 and best[0].weight >= _CLEARLY_MORE * best[1].weight:
            del best[1:]
        if len(best) == 1 or (best and field in ("author", "version", "product_name")):
            self._take(field, best[0])
        elif best and field in ("text", "rating", "created_at", "product_id"):
            self._ask(field, _more_than_one(field, best), best)

    def _take(self, field: str, column: Content) -> None:
        self.by_field[field] = (column.name,)
        self.found_by_content.add(field)

    def _ask(self, field: str, question: str, candidates: Sequence[Content]) -> None:
        name = candidates[0].name if candidates else "NAME"
        if all(doubt.field != field for doubt in self.doubts):
            flags = column_flag(field, name)
            self.doubts.append(
                Doubt(field=field, question=question, flags=flags, candidates=candidates)
            )
            self.by_field[field] = (name,) if candidates else ()

    def _ask_for_text(self) -> None:
        """A file of bare ratings needs no text, unless some column may hold it."""
        if self._has_sides:
            return
        others = [each for each in self._free() if not _names_products(each)]
        if likely := [each for each in others if CLUES["text"].might_suit(each) or each.prose]:
            question = self._nothing_like("review text")
            self._ask(
                "text",
                f"{question} If there is none, say so with --column text=.",
                sorted(likely, key=lambda column: -column.weight),
            )

    def _ask_for_product(self, *, offer_columns: bool) -> None:
        question = (
            f"{self._nothing_like('product')} Give the product with --product ID, "
            "or name its column with --column product_id=NAME."
        )
        clue = CLUES["product_id"]
        if candidates := [each for each in self._free() if offer_columns and clue.might_suit(each)]:
            self._ask("product_id", question, sorted(candidates, key=lambda c: -clue.merit(c.name)))
        else:
            flags = ("--product", self._stem)
            self.doubts.append(Doubt(field="product_id", question=question, flags=flags))

    def _nothing_like(self, what: str) -> str:
        return f"no column is clearly the {what} (found: {listed(list(self._sample.columns))})."


def _names_products(column: Content) -> bool:
    """Such as the long name of a hotel, which is otherwise much like prose."""
    is_product = CLUES["product_id"].suits(column) and not CLUES["text"].is_named(column.name)
    return is_product and (column.repeated or not column.prose)


def _best(field: str, columns: Sequence[Content]) -> list[Content]:
    """Those whose names say most for them, with the one that holds most text first."""
    merit = CLUES[field].merit
    top = max((merit(column.name) for column in columns), default=0)
    best = [column for column in columns if merit(column.name) == top]
    return sorted(best, key=lambda column: -column.weight) if field == "text" else best


def _more_than_one(field: str, columns: Sequence[Content]) -> str:
    return (
        f"more than one column could be the {field} ({listed([each.name for each in columns])}). "
        f"Choose with --column {field}=NAME."
    )
