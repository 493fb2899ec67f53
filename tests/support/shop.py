"""A made-up catalogue whose products come in another order under each sort."""

from tests.support.catalogue import review

GOOD, BAD = (5, "The battery is great."), (1, "The speaker is terrible.")
PRODUCTS = {
    "hated": ("Men", [BAD] * 6),
    "loved": ("Women", [GOOD] * 8),
    "lucky": ("Women", [GOOD] * 2),
    "mixed": ("Men", [GOOD] * 9 + [BAD] * 3),
    "quiet": (None, [(3, "")] * 4),
    "unlucky": ("Men", [BAD] * 2),
}


def shop():
    return [
        review(product_id, f"r{number}", text, rating, category=category)
        for product_id, (category, reviews) in PRODUCTS.items()
        for number, (rating, text) in enumerate(reviews)
    ]
