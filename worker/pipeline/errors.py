"""Pipeline failures, worded for users."""


class RecipeError(Exception):
    """An aspect set, profile or length cannot be used."""


class ModelError(Exception):
    """A model cannot be loaded. The worker is at fault, not the product."""
