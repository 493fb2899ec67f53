"""Settings for the processes that summarise. Importing this loads no model library."""

import logging
from functools import cache
from pathlib import Path

from pydantic import Field, HttpUrl, Json, JsonValue

from db.settings import EnvironmentSettings
from worker.pipeline.models.choice import ChatServer, ModelChoice, Precision
from worker.pipeline.models.clauses import card as clauses
from worker.pipeline.models.matcher import card as matcher
from worker.pipeline.models.opinions import card as opinions
from worker.pipeline.models.roles import Role
from worker.pipeline.recipe import MaxWords, MinReviews, Profile, Prose, Recipe

_DEFAULT = Recipe()
_MOST_BATCH_PRODUCTS = 400


class RecipeSettings(EnvironmentSettings):
    """How new products are summarised."""

    profile: Profile = _DEFAULT.profile
    aspects: str = str(_DEFAULT.aspects)
    """A built-in set's name, or a TOML file."""
    max_words: MaxWords = _DEFAULT.max_words
    min_reviews: MinReviews = _DEFAULT.min_reviews
    prose: Prose = _DEFAULT.prose
    never_quote: Path | None = None
    """A text file with a phrase on each line."""


class ModelSettings(EnvironmentSettings):
    """Each model is a hub name or a folder."""

    device: str = "auto"
    precision: Precision = "auto"
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    opinions_model: str = str(opinions.SHIPPED)
    """A folder from `revsum train opinions`."""
    matcher_model: str = str(matcher.SHIPPED)
    """A folder from `revsum train matcher`."""
    ranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    reader_model: str = "deepset/tinyroberta-squad2"
    """Only `ask` loads this and the ranker."""
    polarity_model: str | None = None
    """Has no role."""
    sentiment_model: str = "nlptown/bert-base-multilingual-uncased-sentiment"
    clauses_model: str = str(clauses.SHIPPED)
    """A folder from `revsum train clauses`."""
    writer_model: str = "facebook/bart-large-cnn"
    chat_model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    verifier_model: str = "cross-encoder/nli-deberta-v3-small"
    paper_reader_model: str = "distilbert/distilbert-base-cased-distilled-squad"
    copycat_model: str = ""
    """A folder from `revsum train copycat`. No hub has one."""
    chat_url: HttpUrl | None = Field(default=None, repr=False)
    """An OpenAI-compatible server that runs the chat model, in place of this process."""
    chat_api_key: str | None = Field(default=None, pattern=r"^[!-~]+$", repr=False)
    chat_timeout_seconds: float = Field(default=120, gt=0)
    chat_retries: int = Field(default=3, ge=0)
    chat_concurrency: int = Field(default=4, ge=1, le=256)
    chat_extra: Json[dict[str, JsonValue]] = Field(default={}, validate_default=False, repr=False)
    """Further fields for each request, as a JSON object. A null leaves that field out."""

    def choice(self) -> ModelChoice:
        if self.polarity_model:
            _say_once("REVSUM_POLARITY_MODEL has no effect: the opinion reader finds polarity.")
        names = {role: getattr(self, f"{role}_model") for role in Role}
        server = ChatServer(
            url=str(self.chat_url),
            api_key=self.chat_api_key,
            timeout_seconds=self.chat_timeout_seconds,
            retries=self.chat_retries,
            concurrency=self.chat_concurrency,
            extra=self.chat_extra,
        )
        return ModelChoice(
            names=names,
            device=self.device,
            precision=self.precision,
            chat_server=server if self.chat_url else None,
        )


class JobSettings(EnvironmentSettings):
    """How much a worker, or `run`, takes on at once."""

    batch_products: int | None = Field(default=None, ge=1, le=_MOST_BATCH_PRODUCTS)
    batch_reviews: int | None = Field(default=None, ge=1)
    """Small products are summarised together, up to so many stored reviews in all."""
    remembered_reviews: int = Field(default=50_000, ge=0)
    """The products summarised last are held in memory, up to so many reviews in all."""

    def batch(self, *, on_gpu: bool) -> tuple[int, int]:
        products, reviews = (128, 4000) if on_gpu else (32, 600)
        return self.batch_products or products, self.batch_reviews or reviews


class WorkerSettings(EnvironmentSettings):
    job_deadline_seconds: float = Field(default=1800, gt=0)
    """A job that runs longer counts as hung: it fails, and its process is replaced."""
    job_slice_seconds: float = Field(default=30, ge=0)
    """After this long, a job saves its work and makes way if a live update is waiting."""
    sweep_seconds: float = Field(default=2, gt=0)
    """How often the table is checked for due products."""


@cache
def _say_once(message: str) -> None:
    logging.getLogger("revsum").warning(message)
