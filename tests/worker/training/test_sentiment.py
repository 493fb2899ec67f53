from db.hiding import hide
from tests.support.catalogue import review, store
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.settings import ModelSettings
from worker.training.corpus import stored_corpus

STARS = {"awful": 1, "fine": 3, "great": 5}
TRAIN = ("train", "sentiment", "--database-url", "sqlite:///test.db", "--output", "stars")


def made_up(product):
    return [
        review(product, f"{part} {word}", f"The {part} is {word}.", stars)
        for part in ("battery", "screen", "case", "cable")
        for word, stars in STARS.items()
    ]


def test_it_learns_ratings_and_the_setting_loads_it(revsum, sqlite_database, tiny_bert):
    store(sqlite_database, [each for product in "abc" for each in made_up(product)])
    quick = ("--base", tiny_bert, "--steps", 80, "--batch-size", 12, "--learning-rate", 0.005)
    report = revsum(*TRAIN, *quick, "--json").json
    assert (report["reviews"], report["held_out_reviews"]) == (24, 12)
    assert (report["accuracy"], report["mean_error"]) == (1, 0)
    assert report["best_constant_mean_error"] == 4 / 3
    models = LocalModels(ModelSettings(sentiment_model="stars", precision="fp32").choice())
    models.load([Role.SENTIMENT], Progress())
    assert models.stars(["The case is great.", "The case is awful."]) == [5, 1]


def test_one_product_is_too_few(revsum, sqlite_database):
    store(sqlite_database, [review("a", str(number)) for number in range(30)])
    finished = revsum(*TRAIN)
    assert (finished.status, "two products" in finished.err) == (1, True)


def test_hidden_and_wordless_reviews_are_not_learnt_from(database):
    store(database, [review("a", "1", "Kept."), review("a", "2", "Hidden."), review("a", "3", "")])
    hide(database, "a", "", "2", "a complaint")
    assert stored_corpus(database) == {"a": [("Kept.", 5, None)]}
