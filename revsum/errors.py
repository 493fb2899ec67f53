"""The errors that the public API raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

import db.errors
import producer.errors
import worker.pipeline.errors


class RevsumError(Exception):
    """Something that the user can put right. The message names the cause and the way out."""


class InputError(RevsumError):
    """A file, an aspect set, a setting or an argument cannot be used."""


class NotFoundError(RevsumError):
    """There is no such product, review or summary."""


class DatabaseError(RevsumError):
    """The database is unreachable, or its tables need an upgrade."""


class ModelError(RevsumError):
    """A model cannot be downloaded or loaded, or the device cannot be used."""


@contextmanager
def public_errors() -> Iterator[None]:
    """The layers below share no module, so they cannot share a base class either."""
    try:
        yield
    except (
        db.errors.SettingsError,
        producer.errors.InputError,
        worker.pipeline.errors.RecipeError,
    ) as error:
        raise InputError(str(error)) from error
    except db.errors.DatabaseError as error:
        raise DatabaseError(str(error)) from error
    except worker.pipeline.errors.ModelError as error:
        raise ModelError(str(error)) from error
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        # The value is left out: it may be a URL with a password.
        raise InputError(
            f"The setting {name} (REVSUM_{name.upper()}) is not valid: {problem['msg']}."
        ) from None
