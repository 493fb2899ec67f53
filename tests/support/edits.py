"""A published product whose texts can be made to change."""

from tests.support.catalogue import SECRET, drain, review, reviews_of, store

OWN_WORDS = "Our buyers rate this tablet highly for travel."


def publish(database, *more, **treatment):
    changes = [*reviews_of("a"), review("a", "secret", SECRET), *more]
    store(database, changes, **{"max_words": 60} | treatment)
    drain(database)


def add(database, *texts, rating=5):
    """Store reviews, with no change of treatment, and run the job."""
    store_as_is(database, *(review("a", text, text, rating) for text in texts))
    drain(database)


def store_as_is(database, *changes):
    store(database, changes, aspects=None, max_words=None, min_reviews=None)


def summary_of(service, aspect="overall", rating=0):
    return service.show("a").summary(aspect, rating)


def texts_in_history(service, aspect="overall"):
    return [each.text for each in service.history("a", aspect=aspect, rating=0)]
