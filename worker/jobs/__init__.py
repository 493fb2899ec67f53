"""The one job: claim a product, compute its summaries, publish them."""
