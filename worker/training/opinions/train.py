"""Teach a network from examples: a new one, or one that is trained already."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

import torch

from worker.pipeline.models.download import model_folder
from worker.pipeline.models.opinions import scores as column
from worker.pipeline.models.opinions.card import OTHER, Card
from worker.pipeline.models.opinions.network import Network
from worker.pipeline.models.opinions.tokens import split_words
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.values import GENERAL
from worker.training.loading import loading
from worker.training.loop import Schedule, fit
from worker.training.opinions.course import Course, public_rounds
from worker.training.opinions.lessons import Lesson, lesson_of, loss_of
from worker.training.opinions.variants import varied
from worker.training.run import Report, Run, data_digest

BASE = "sentence-transformers/all-MiniLM-L6-v2"
TOPIC_EXAMPLES = 12
"""A topic with fewer is not learnt by name."""

_PART_PIECES = 400
_PARTS_A_STEP = 3
_WEIGHT_DECAY = 0.01
_RARE = -1.0


def rebuild_opinions(data: Path, epochs: int, learning_rate: float | None, run: Run) -> Report:
    run.progress.begin("Reading examples", None)
    first, second = public_rounds(data, epochs, learning_rate, run.first_round.output)
    _claim(second, run)
    train_opinions(first, run.first_round)
    return train_opinions(second, run)


def train_opinions(course: Course, run: Run) -> Report:
    _claim(course, run)
    torch.manual_seed(run.seed)
    network, base = _network(course, run)
    network.to(Runtime.choose(run.device, "fp32").device).train()
    topics = {name: index for index, name in enumerate(network.card.topics)}

    @lru_cache(maxsize=1)
    def parts_of(epoch: int) -> list[list[Lesson]]:
        chance = random.Random(f"{run.seed} {epoch}")
        examples = (*course.examples, *course.extras[epoch :: course.epochs])
        lessons = [lesson_of(varied(each, chance), network.windower) for each in examples]
        return _parts([each for each in lessons if each.windows], chance)

    steps_an_epoch = max(len(parts_of(0)) // _PARTS_A_STEP, 1)

    def losses_at(step: int) -> Iterator[torch.Tensor]:
        epoch, place = divmod(step, steps_an_epoch)
        for lessons in parts_of(epoch)[place::steps_an_epoch]:
            windows = [(window, each.stars) for each in lessons for window in each.windows]
            scores = network(*zip(*windows, strict=True)).float()
            yield loss_of(scores, lessons, topics) / (_PART_PIECES * _PARTS_A_STEP)

    schedule = Schedule(
        steps=course.epochs * steps_an_epoch,
        learning_rate=course.learning_rate,
        weight_decay=_WEIGHT_DECAY,
    )
    report = fit(network, losses_at, partial(network.save_changes, base=base), schedule, run)
    return {"examples": len(course.examples) + len(course.extras), "topics": len(topics), **report}


def _claim(course: Course, run: Run) -> None:
    data = data_digest((*course.examples, *course.extras))
    run.claim_output(model="opinions", data=data, tuned=course.start is not None)


def _parts(lessons: list[Lesson], chance: random.Random) -> list[list[Lesson]]:
    """Each holds lessons of like length, since a CPU pays for padding."""
    chance.shuffle(lessons)
    parts: list[list[Lesson]] = []
    pieces = _PART_PIECES
    for lesson in sorted(lessons, key=lambda each: (len(each.windows), each.length)):
        if pieces >= _PART_PIECES:
            parts.append([])
            pieces = 0
        parts[-1].append(lesson)
        pieces += lesson.length * len(lesson.windows)
    chance.shuffle(parts)
    return parts


def _network(course: Course, run: Run) -> tuple[Network, dict[str, torch.Tensor]]:
    """Ready to learn, and the weights that it had before any training."""
    counts = Counter(topic for each in course.examples for m in each.marks for topic in m.topics)
    with loading(course.start or BASE):
        card = Card.read(course.start) if course.start else Card(base=BASE, topics=())
        wanted = {GENERAL, OTHER, *(name for name in counts if counts[name] >= TOPIC_EXAMPLES)}
        new = sorted(wanted.difference(card.topics))
        network = Network(model_folder(card.base, run.progress), card)
        base = {name: each.clone() for name, each in network.changeable().items()}
        meanings = _meanings(new, network.eval())
        if course.start:
            network.load_changes(course.start)
    network.add_topics(new, meanings)
    if not course.start:
        network.biases.data[[column.CUT, column.HAZARD, column.FOREIGN]] = _RARE
    grown = {name: torch.zeros_like(getattr(network, name)) for name in ("heads", "biases")}
    return network, base | grown


@torch.no_grad()
def _meanings(names: Sequence[str], network: Network) -> list[torch.Tensor]:
    """The sentence encoder's vector for each topic's name: a head that is half right already."""
    vectors = []
    for name in names:
        pieces = network.windower.windows(name, split_words(name))[0].pieces
        vector = network.encoder(torch.tensor([pieces])).last_hidden_state[0].mean(0)
        vectors.append(vector / vector.norm())
    return vectors
