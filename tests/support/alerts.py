"""Made-up reviews that raise alerts, by the stand-in models."""

from datetime import UTC, datetime, timedelta

from tests.support.catalogue import review

START = datetime(2024, 1, 1, 12, tzinfo=UTC)
HAZARD = "The charger gave off sparks."
ON_AN_ASPECT = "The battery is terrible."
ON_A_NEW_TOPIC = "The zanzibar hinge wobbles."
USUAL = ("The display is great.", "The speaker is awful.", "The keyboard is comfy.")


def steady(product_id="a", *, days=60, step=timedelta(days=1)):
    """Three reviews a day, which never change."""
    return [
        review(product_id, f"r{day:03}-{n}", text, 4, created_at=START + day * step)
        for day in range(days)
        for n, text in enumerate(USUAL)
    ]


def burst(text, product_id="a", *, count=8, prefix="new", day=59, step=timedelta(days=1)):
    """On the four days up to `day`."""
    return [
        review(product_id, f"{prefix}{n:02}", text, 1, created_at=START + (day - n % 4) * step)
        for n in range(count)
    ]
