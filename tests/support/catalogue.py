"""Made-up reviews, a job runner with stand-in models, and views of what is stored."""

import tempfile
from contextlib import closing, contextmanager

import sqlalchemy as sa

from db import tables
from db.connection import Database
from db.queue import WorkQueue
from db.reviews import store_changes
from db.schema import upgrade
from db.settings import QueueSettings
from db.values import ReviewChange
from revsum.treatment import Treatment, recipe_choice
from tests.support.stand_in import StandInModels
from worker.jobs.job import Outcome
from worker.jobs.model_holder import ModelHolder
from worker.jobs.refresh import Refresher
from worker.settings import ModelSettings

OPINIONS = [
    (5, "The battery is great and lasts all week. The display is sharp and beautiful."),
    (5, "The battery is excellent on long trips. Setting it up was wonderfully easy."),
    (5, "I love the bright display outdoors. The battery charges amazingly fast."),
    (1, "The speaker is terrible and crackles loudly. The wifi drops all the time."),
    (1, "The speaker sounds awful with music. It arrived with a broken corner."),
    (1, "The speaker is useless for calls. The display scratches horribly."),
]
SECRET = "The camera is wonderful for photographing zanzibar marmosets."
"""The only opinion on its subject, so that it is quoted. No other text has `SECRET_WORD`."""
SECRET_WORD = "zanzibar"
PUBLISHED = (
    "opinions",
    "summaries",
    "key_points",
    "key_point_reviews",
    "citations",
    "alerts",
    "alert_reviews",
)


def review(product_id, review_id, text="The battery is great.", rating=5, **fields):
    return ReviewChange(
        product_id=product_id, review_id=review_id, text=text, rating=rating, **fields
    )


def deletion(product_id, review_id, updated_at=None):
    return ReviewChange(
        product_id=product_id, review_id=review_id, updated_at=updated_at, deleted=True
    )


def reviews_of(*product_ids):
    return [
        review(product_id, f"r{number}", text, rating)
        for product_id in product_ids
        for number, (rating, text) in enumerate(OPINIONS)
    ]


def store(database, changes, **treatment):
    """The summaries are short and need one review, so that every stage has work to do."""
    chosen = {"aspects": "electronics", "max_words": 20, "min_reviews": 1} | treatment
    return store_changes(database, changes, recipe_choice(Treatment(**chosen)))


def queue_of(database, **settings):
    return WorkQueue(database, QueueSettings(**settings), "test-worker")


class ScriptedModels(StandInModels):
    """Calls `script(method, texts)` before each piece of work."""

    def __init__(self, script=None):
        super().__init__(ModelSettings().choice())
        self.script = script

    def seen(self, method, texts):
        super().seen(method, texts)
        if self.script and texts:
            self.script(method, texts)


def once(action):
    """A script that acts in the middle of the first job."""
    pending = [action]
    return lambda *_: pending and pending.pop()()


def refresher_of(database, models=None, limits=None, **settings):
    holder = ModelHolder(ModelSettings().choice())
    holder.models = models or ScriptedModels()
    return Refresher(queue=queue_of(database, **settings), holder=holder, limits=limits)


def drain(database, models=None, **settings):
    """Run jobs until nothing is due, and return their outcomes."""
    refresher = refresher_of(database, models, **settings)
    return [each.outcome for results in iter(refresher.refresh, []) for each in results]


def execute(database, *statements):
    with database.write() as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def rows(database, name, **where):
    table = tables.metadata.tables[name]
    with database.read() as connection:
        query = sa.select(table).filter_by(**where).order_by(*table.primary_key)
        return connection.execute(query).all()


def outcomes(database, product_id):
    return [row.outcome for row in rows(database, "attempts", product_id=product_id)]


def contents(database, names=("products", "reviews", *PUBLISHED)):
    """The tables that other apps read, from one snapshot, without revisions and times."""
    found = {}
    with database.read() as connection:
        for name in names:
            table = tables.metadata.tables[name]
            kept = [each for each in table.c if each.name not in ("revision", "updated_at")]
            found[name] = connection.execute(sa.select(*kept).order_by(*table.primary_key)).all()
    return found


def built_from(changes, **treatment):
    """The `contents` after one run on a new database."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"sqlite:///{folder}/clean.db")) as clean,
    ):
        upgrade(clean)
        store(clean, changes, **treatment)
        assert set(drain(clean)) <= {Outcome.PUBLISHED}
        return contents(clean)


@contextmanager
def watching_statements(watch):
    def listener(_connection, _cursor, statement, parameters, *_):
        watch(statement, parameters)

    sa.event.listen(sa.Engine, "before_cursor_execute", listener)
    try:
        yield
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", listener)


def between_queries(action):
    """Act once after the first query, if another follows."""
    steps = [action, lambda: None]
    return watching_statements(
        lambda statement, _: statement.startswith("SELECT") and steps and steps.pop()()
    )


def tables_holding(database, word):
    return {
        name for name in tables.metadata.tables if word in repr(_values(database, name)).lower()
    }


def _values(database, name):
    # A Row's own repr cuts long values short.
    return [tuple(row) for row in rows(database, name)]
