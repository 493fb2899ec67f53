from tests.support.pipeline import opinions_in
from worker.pipeline.points.naming import naming_of


def test_the_writer_is_not_shown_the_products_own_name():
    opinions = opinions_in(*["I love this kettle."] * 3, "The lid is sturdy.")
    naming = naming_of(opinions)
    assert set(map(naming.unnamed, opinions)) == {"I love this product", "The lid is sturdy"}


def test_a_product_is_plural_if_its_reviewers_mostly_call_it_they():
    assert naming_of(opinions_in("They are soft.", "I love them.", "It is nice.")).is_plural
    assert not naming_of(opinions_in("They are soft.", "I love it.", "It is nice.")).is_plural
