"""Learn the wording model from stored reviews' star ratings.

    python -m worker.training.wording worker/pipeline/wording.tsv

A review's rating is modelled as the sum of its clauses' scores. Labelling each clause with the
rating would instead teach that "I bought it in May" is praise, since most reviews are.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from db.connection import Database
from db.reading import rated_texts
from db.settings import DatabaseSettings
from worker.pipeline.read.splitting import split_clauses
from worker.pipeline.read.wording import features
from worker.pipeline.words import FUNCTION_WORDS, words

FEATURES_KEPT = 24_000
_MAX_CLAUSES = 14
# Words that other languages have too.
_ENGLISH_WORDS = FUNCTION_WORDS - {"a", "me", "he", "has", "as", "do", "so", "in", "on", "was", "s"}


def train(reviews: Iterable[tuple[str, float]], min_count: int = 8) -> dict[str, int]:
    """Each feature's weight, in tenths."""
    clauses: list[str] = []
    owners: list[int] = []
    ratings: list[float] = []
    for text, rating in sorted(set(reviews)):
        spans = split_clauses(text)
        # The features double as the list of words that mark a review as English.
        is_english = len(spans) == 1 or not _ENGLISH_WORDS.isdisjoint(words(text))
        if abs(rating - 3) >= 1 and 0 < len(spans) <= _MAX_CLAUSES and is_english:
            clauses += [span.of(text) for span in spans]
            owners += [len(ratings)] * len(spans)
            ratings.append(rating)

    vectorizer = TfidfVectorizer(analyzer=features, min_df=min_count, use_idf=False)
    by_clause = vectorizer.fit_transform(clauses)
    membership = OneHotEncoder().fit_transform(np.reshape(owners, (-1, 1)))
    by_review = membership.multiply(np.bincount(owners) ** -0.5).T @ by_clause

    liked = np.array(ratings) > 3
    importance = np.where(np.array(ratings) == 4, 0.5, 1.0)
    importance[~liked] *= importance[liked].sum() / importance[~liked].sum()
    # Features that one side uses far more than the other are regularised less (Wang and
    # Manning's naive Bayes scaling, softened).
    uses = [(by_review[side] > 0).T @ importance[side] + 5 for side in (liked, ~liked)]
    scale = np.sqrt(np.abs(np.log(uses[0] / uses[1])))
    model = LogisticRegression(solver="liblinear", fit_intercept=False, random_state=0)
    model.fit(by_review.multiply(scale).tocsr(), liked, sample_weight=importance)

    weights = model.coef_[0] * scale
    frequency = np.sqrt(np.asarray(by_clause.sum(axis=0)).ravel())
    names = vectorizer.get_feature_names_out()
    is_word = np.array([name.isalpha() for name in names])
    worth = (np.abs(weights) + 0.3 * is_word) * frequency
    return {names[each]: round(10 * weights[each]) for each in np.argsort(-worth)[:FEATURES_KEPT]}


def main(output: Path) -> None:
    settings = DatabaseSettings()
    weights = train(rated_texts(Database(settings.database_url, settings.database_schema)))
    output.write_text("".join(f"{name}\t{weights[name]}\n" for name in sorted(weights)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
