"""The opinion reader: a small encoder that marks every opinion of a review in one pass."""
