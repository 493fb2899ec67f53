"""Write only those of a product's rows that differ from what is stored."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter

import sqlalchemy as sa

from db.statements import Row, delete, upsert


def write_differences(
    connection: sa.Connection,
    table: sa.Table,
    product_id: str,
    rows: Sequence[Row],
    earlier: Sequence[Row] | None = None,
) -> None:
    """Each row has every column. One that keeps its key is updated, and keeps its children.

    `earlier` is what was last written, where rows can only have been deleted since. If none has,
    the table is not read, and the very objects that are in both lists are not compared.
    """
    key, others, query, count = _columns(table)
    names, product = (*key, *others), {"product_id": product_id}
    if earlier and connection.scalar(count, product) == len(earlier):
        same = set(map(id, earlier)).intersection(map(id, rows))
        rows, earlier = ([row for row in its if id(row) not in same] for its in (rows, earlier))
        stored = set(map(itemgetter(*names), earlier))
    else:
        stored = set(map(tuple, connection.execute(query, product).all()))
    wanted = list(map(itemgetter(*names), rows))
    new = [row for row, values in zip(rows, wanted, strict=True) if values not in stored]
    stale = {values[: len(key)] for values in stored.difference(wanted)}
    gone = sorted(stale.difference(map(itemgetter(*key), new)))
    keys = [{"product_id": product_id, **dict(zip(key, each, strict=True))} for each in gone]
    delete(connection, table, keys)
    upsert(connection, table, new, replace=others)


@cache
def _columns(table: sa.Table) -> tuple[list[str], list[str], sa.Executable, sa.Executable]:
    key = [each.name for each in table.primary_key if each.name != "product_id"]
    others = [each.name for each in table.c if not each.primary_key]
    its = table.c.product_id == sa.bindparam("product_id")
    query = sa.select(*(table.c[name] for name in (*key, *others)))
    return key, others, query.where(its), sa.select(sa.func.count()).where(its)
