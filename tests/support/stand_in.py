"""Small deterministic stand-ins for the models, which need no download and no torch."""

import re
import zlib
from collections import Counter

import numpy as np
from worker.pipeline.read.wording import wording_score

from worker.pipeline.models.roles import Answer, Leaning
from worker.pipeline.values import Span
from worker.pipeline.words import content_words

WIDTH = 64


class StandInModels:
    """Takes the place of `LocalModels`. `calls` counts the texts that each method has seen."""

    def __init__(self, choice=None):
        self.choice = choice
        self.calls = Counter()

    def seen(self, method, texts):
        """Called before each method's work. Subclasses hang, crash or wait here."""
        if texts:
            self.calls[method] += len(texts)

    def fingerprint(self, role):
        return self.choice.fingerprint(role) if self.choice else "stand-in"

    def load(self, roles, progress):
        pass

    def embed(self, texts):
        self.seen("embed", texts)
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in content_words(text) or [text]:
                vector[zlib.crc32(word.encode()) % WIDTH] += 1
            vector /= np.linalg.norm(vector)
        return vectors

    def read(self, questions, passages):
        """Answers with the word that was asked about, and abstains if it is not there."""
        self.seen("read", passages)
        answers = []
        for question, passage in zip(questions, passages, strict=True):
            subject = question.removeprefix("How is the ").removesuffix("?")
            found = re.search(re.escape(subject), passage, re.IGNORECASE)
            span = Span(*found.span()) if found else Span(0, 1)
            answers.append(Answer(span=span, margin=5.0 if found else -20.0))
        return answers

    def polarity(self, texts, subjects):
        self.seen("polarity", texts)
        return [
            Leaning(log_odds=2 * score, neutral=0.0)
            for score in map(wording_score, texts, subjects)
        ]

    def stars(self, texts):
        self.seen("stars", texts)
        return [5 if wording_score(text) > 0 else 1 for text in texts]

    def condense(self, texts, max_words):
        """Joins the first two sentences and keeps the third."""
        self.seen("condense", texts)
        return [". ".join(text.split(". ")[:3]).replace(". ", " and ", 1) + "." for text in texts]

    def chat(self, conversations, max_words):
        """Reports the first quote, and invents a sentence."""
        self.seen("chat", conversations)
        quotes = [re.search(r'"(.+)"', each[-1]["content"])[1] for each in conversations]
        return [f"Customers say {quote.lower()} It comes with a free pony." for quote in quotes]

    def read_as_paper(self, questions, passages):
        """Answers with the sentence that names the aspect, or else with the first."""
        self.seen("read_as_paper", passages)
        answers = []
        for question, passage in zip(questions, passages, strict=True):
            sentences = list(re.finditer(r"\S.*?(?=\.\s|\.?$)", passage, re.DOTALL))
            subject = question.split()[-1].removesuffix("?")
            found = next((each for each in sentences if subject in each[0].lower()), sentences[0])
            answers.append(Answer(span=Span(*found.span()), margin=0.0))
        return answers

    def blend(self, groups):
        """Repeats the inputs, and invents a sentence."""
        self.seen("blend", [" | ".join(group) for group in groups])
        return [f"{'. '.join(group)}. It comes with a free pony." for group in groups]

    def condense_as_paper(self, texts):
        self.seen("condense_as_paper", texts)
        return list(texts)

    def entailment(self, premises, claims):
        self.seen("entailment", claims)
        pairs = zip(premises, claims, strict=True)
        return [float(content_words(claim) <= content_words(premise)) for premise, claim in pairs]
