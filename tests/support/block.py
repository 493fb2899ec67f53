"""Made-up reviews for the block. Each says more than its opinions, so those can be quoted."""

from db.tables import summaries
from tests.support.catalogue import review

OPINIONS = [
    (5, "The battery is great on long flights"),
    (5, "The battery is excellent in cold weather"),
    (4, "The battery charges fast from the car"),
    (5, "The battery is superb for camping weekends"),
    (5, "The display is sharp under office lamps"),
    (4, "The display is bright on the beach"),
    (2, "The display is dim near a window"),
    (1, "The display is blurry around its edges"),
    (1, "The speaker is terrible for podcasts"),
    (2, "The speaker crackles at any volume"),
    (1, "The speaker is useless for meetings"),
]


def shoppers_reviews(product_id, **fields):
    return [
        review(
            product_id, f"id-{number}", f"{said}. I bought it in week {number}.", stars, **fields
        )
        for number, (stars, said) in enumerate(OPINIONS)
    ]


def rewrite(database, *, text, aspect="overall"):
    """Change a summary of all ratings behind the pipeline's back."""
    with database.write() as connection:
        connection.execute(summaries.update().filter_by(aspect=aspect, rating=0).values(text=text))
