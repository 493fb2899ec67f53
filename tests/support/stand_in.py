"""Small deterministic stand-ins for the models, which need no download and no torch."""

import json
import re
import zlib
from collections import Counter

import numpy as np

from worker.pipeline.meaning import MATTER_WIDTH, STANCE_WIDTH, Meaning, numbers_of
from worker.pipeline.models.roles import Answer, Clause, Mark, Placement, Reading
from worker.pipeline.values import GENERAL, Polarity, Span
from worker.pipeline.words import NEGATIONS, content_words, words

WIDTH = 256
PRAISE = frozenset(
    """great excellent superb amazing wonderful wonderfully good fine love loves lovely bright sharp
    crisp beautiful easy fast amazingly comfortable comfy sturdy safe smoothly soft nice perfect
    lasts light quick clear firm best fantastic""".split()
)
COMPLAINTS = frozenset(
    """terrible awful horrible horribly poor useless junk bad dreadful weak dim died dies drops
    broken broke stopped defective crackles leaks drips rattles stiff slow heavy small large
    blurry grainy tinny thin loose wobbles worst disappointing""".split()
)
HAZARDS = frozenset("fire shock burnt sparks melted".split())
FOREIGN = frozenset("batería akku 电池很好".split())
TOPICS = {
    **{name: name for name in "display battery camera speaker keyboard wifi sound price".split()},
    **{name: name for name in "lid fabric color strap zip ink noise taste size".split()},
    "screen": "display",
    "material": "fabric",
    "colour": "color",
    "runs": "size",
    "cartridge": "ink",
    "loud": "noise",
    "sheer": "sheerness",
    "broke": "durability",
    **dict.fromkeys(("love", "loves", "kettle"), GENERAL),
}
_CLAUSE = re.compile(r"\b(?!but )\w(?:(?![.!?](?:\s|$)|,? but |\n).)*")
_TARGET = re.compile(r"(?i)\b(?:the|this) (\w+)")


def leaning(text):
    said = set(words(text))
    balance = len(said & PRAISE) - 2 * len(said & (COMPLAINTS | HAZARDS))
    return -balance if said & NEGATIONS else balance


def _mark(clause):
    said, target = words(clause[0]), _TARGET.search(clause[0])
    topics = tuple(dict.fromkeys(TOPICS[w] for w in content_order(said) if w in TOPICS))
    return Mark(
        span=Span(*clause.span()),
        polarity=Polarity.POSITIVE if leaning(clause[0]) > 0 else Polarity.NEGATIVE,
        targets=(Span(*target.span(1)).shifted(clause.start()),) if target else (),
        topics=tuple(each for each in topics if each != GENERAL)
        or (topics if target else (GENERAL,)),
        is_hazard=not HAZARDS.isdisjoint(said),
    )


def content_order(said):
    return [word if word in TOPICS else word.removesuffix("s") for word in said]


def _gist(text):
    """Its content, with all words of plain praise as one, and all of plain complaint."""
    plain = {
        **dict.fromkeys(("great", "excellent", "superb", "amazing"), "good"),
        **dict.fromkeys(("terrible", "awful", "horrible", "dreadful", "poor"), "bad"),
    }
    return {plain.get(word, word) for word in content_words(text)}


def _subject(text):
    """Its first word that names a topic, or else all of it."""
    return next((TOPICS[each] for each in content_order(words(text)) if each in TOPICS), text)


def _stance(text):
    """Praise, complaint and "large" all point apart."""
    vector = np.full(STANCE_WIDTH, -1 / STANCE_WIDTH, np.float32)
    vector[2 if "large" in words(text) else int(leaning(text) > 0)] += 1
    return vector


def _vector(text, width=WIDTH):
    vector = np.zeros(width, np.float32)
    for word in _gist(text) or [text]:
        vector[zlib.crc32(word.encode()) % width] += 1
    return vector / np.linalg.norm(vector)


class StandInModels:
    """Takes the place of `LocalModels`. `calls` counts the texts that each method has seen."""

    placement = Placement("cpu", "fp32")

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
        return np.array([_vector(each) for each in texts], np.float32).reshape(len(texts), WIDTH)

    def meanings(self, texts):
        """A claim is made by a text that has all its words, and not many more."""
        self.seen("meanings", texts)
        worths = (float(_mark(re.match(".*", each)).topics != (GENERAL,)) for each in texts)
        return [
            Meaning(
                numbers=numbers_of(
                    _vector(_subject(text), MATTER_WIDTH), _stance(text), _vector(text)
                ),
                reach=0.7,
                fitness=1,
                worth=worth,
            )
            for text, worth in zip(texts, worths, strict=True)
        ]

    def opinions(self, texts, stars):
        """Each sentence with a word of praise or complaint is an opinion."""
        self.seen("opinions", texts)
        return [
            Reading(marks=(), is_foreign=True)
            if FOREIGN.intersection(words(text))
            else Reading(marks=tuple(_mark(c) for c in _CLAUSE.finditer(text) if leaning(c[0])))
            for text in texts
        ]

    def stars(self, texts):
        self.seen("stars", texts)
        return [5 if leaning(text) > 0 else 1 for text in texts]

    def clauses(self, prompts):
        """Repeats the shortest opinion."""
        self.seen("clauses", prompts)
        offered = (sorted(prompt.partition(": ")[2].split(" | ")) for prompt in prompts)
        return [Clause(text=min(each, key=len).lower(), confidence=1) for each in offered]

    def condense(self, texts, max_words):
        self.seen("condense", texts)
        return [" ".join(text.split()[:max_words]) for text in texts]

    def chat(self, conversations, max_words):
        """Rewords a little, and invents a sentence."""
        self.seen("chat", conversations)
        texts = [json.loads(each[-1]["content"]) for each in conversations]
        return [f"{t.replace(' say ', ' say that ')} It comes with a free pony." for t in texts]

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
        return [float(_gist(claim) <= _gist(premise)) for premise, claim in pairs]

    def inferences(self, premises, claims):
        def verdict(premise, claim, follows):
            is_opposite = leaning(premise) * leaning(claim) < 0 and _gist(premise) & _gist(claim)
            return "contradiction" if is_opposite else "entailment" if follows else "neutral"

        return list(map(verdict, premises, claims, self.entailment(premises, claims)))
