"""Summarise products as a job would, and publish nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from db.connection import Database
from db.drafts import Draft, ProductGoneError, Rehearsal
from db.errors import DatabaseUnavailableError
from db.recipes import RecipeBody
from worker.jobs.causes import describe
from worker.jobs.model_holder import ModelHolder
from worker.jobs.rows import publication, reviews_of
from worker.pipeline.cache import Workspace
from worker.pipeline.errors import ModelError, RecipeError
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import Recipe

_TRIES = 3


@dataclass(frozen=True, kw_only=True, slots=True)
class Drafter:
    database: Database
    holder: ModelHolder
    overrides: RecipeBody
    """Laid over each product's stored recipe."""
    progress: Progress
    _broken: dict[str, ModelError] = field(default_factory=dict, init=False)

    def draft(self, product_ids: Sequence[str]) -> Iterator[tuple[str, Rehearsal | str]]:
        """Each product's rehearsal, or the cause of its failure."""
        for done, product_id in enumerate(product_ids):
            self.progress.product(product_id, done, len(product_ids))
            yield product_id, self._outcome(product_id)

    def _outcome(self, product_id: str) -> Rehearsal | str:
        draft = None
        try:
            for _ in range(_TRIES):
                draft = Draft(self.database, product_id)
                if rehearsal := self._rehearse(draft):
                    return rehearsal
        except DatabaseUnavailableError:
            raise
        except (ModelError, RecipeError, ProductGoneError) as error:
            return str(error)
        except Exception as error:
            texts = [each.text for each in draft.snapshot.reviews.values()] if draft else []
            return describe(error, texts)[0]
        return "Its reviews keep being edited or taken down. Try again."

    def _rehearse(self, draft: Draft) -> Rehearsal | None:
        from worker.pipeline.summarise import summarise

        snapshot = draft.snapshot
        recipe, models = self._prepare({**snapshot.recipe, **self.overrides}), self.holder.models
        result = summarise(
            reviews_of(snapshot),
            recipe,
            Workspace(models=models, cache=draft, progress=self.progress),
            category=snapshot.category,
            discovered=snapshot.discovered,
            edits=snapshot.aspect_edits,
        )
        rows = publication(
            snapshot.product_id,
            result,
            profile=recipe.profile,
            fingerprint=recipe.fingerprint(models.fingerprint),
            cache_keys=draft.used_keys,
        )
        return draft.rehearse(rows)

    def _prepare(self, body: RecipeBody) -> Recipe:
        """A download that has failed is not waited for again with each product."""
        profile = Recipe.from_stored(body).profile
        if profile not in self._broken:
            try:
                return self.holder.prepare(body, self.progress)
            except ModelError as error:
                self._broken[profile] = error
        raise self._broken[profile]
