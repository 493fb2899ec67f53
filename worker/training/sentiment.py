"""Train the paper's rating predictor: six classes, of which no review takes class 0."""

import random
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from worker.pipeline.errors import RecipeError
from worker.pipeline.models.classifiers import StarClassifier
from worker.pipeline.values import Review
from worker.training.corpus import Corpus
from worker.training.run import Report, Run, data_digest, held_out
from worker.training.tuning import Encoder, Tuning

_LABELS = {stars: f"{stars} stars" for stars in range(6)}
_FEWEST_REVIEWS = 20
_MOST_TESTED = 1000
_REVIEWS_PER_CHUNK = 128


def train_sentiment(corpus: Corpus, tuning: Tuning, run: Run, most_reviews: int) -> Report:
    rated = {product: its for product in corpus if (its := _rated(corpus, product))}
    if len(rated) < 2 or sum(map(len, rated.values())) < _FEWEST_REVIEWS:
        raise RecipeError(
            f"Too few reviews: it takes {_FEWEST_REVIEWS} with text and a rating, and two "
            "products, so that one can be held out. Name files with more, or ingest them first."
        )
    apart = held_out(rated, run.seed)
    learnt = _sample((rated[each] for each in rated if each not in apart), most_reviews, run.seed)
    tested = _sample((rated[each] for each in rated if each in apart), _MOST_TESTED, run.seed)

    encoder = Encoder(
        AutoModelForSequenceClassification,
        tuning,
        run,
        id2label=_LABELS,
        label2id={label: stars for stars, label in _LABELS.items()},
    )
    run.progress.begin("Reading reviews", None)
    texts = [review.text for review in learnt]
    encoded = encoder.tokenizer(texts, truncation=True, max_length=tuning.max_tokens)
    classes = torch.tensor([review.stars for review in learnt], device=encoder.runtime.device)

    def loss_of(output: Any, part: list[int]) -> torch.Tensor:
        return torch.nn.functional.cross_entropy(output.logits, classes[part], reduction="sum")

    data = data_digest((review.text, review.rating) for review in learnt)
    report = encoder.fit(encoded, range(len(learnt)), loss_of, model="sentiment", data=data)
    return {
        "reviews": len(learnt),
        **report,
        "held_out_products": len(apart),
        "held_out_reviews": len(tested),
        **_scores(StarClassifier(run.output, encoder.runtime), tested, run),
    }


def _rated(corpus: Corpus, product: str) -> list[Review]:
    return [Review(review_id="", text=text, rating=r) for text, r, _ in corpus[product] if r]


def _sample(products: Iterable[Sequence[Review]], most: int, seed: int) -> list[Review]:
    reviews = [review for its in products for review in its]
    return random.Random(seed).sample(reviews, min(most, len(reviews)))


def _scores(classifier: StarClassifier, reviews: Sequence[Review], run: Run) -> Report:
    run.progress.begin("Rating held-out reviews", len(reviews))
    predicted: list[int] = []
    for first in range(0, len(reviews), _REVIEWS_PER_CHUNK):
        chunk = reviews[first : first + _REVIEWS_PER_CHUNK]
        predicted += classifier.stars([review.text for review in chunk])
        run.progress.advance(len(chunk))
    ratings = [review.rating or 0 for review in reviews]
    # No constant has a smaller mean error than the median.
    constant = median(ratings)
    return {
        "accuracy": fmean(r.stars == stars for r, stars in zip(reviews, predicted, strict=True)),
        "mean_error": fmean(abs(r - stars) for r, stars in zip(ratings, predicted, strict=True)),
        "best_constant_mean_error": fmean(abs(rating - constant) for rating in ratings),
    }
