"""`train`."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json
from revsum.errors import InputError
from worker.evaluation.questions import read_questions
from worker.training.run import Report, Run

train = typer.Typer(help="Train models on your own data.", no_args_is_help=True)


class Size(StrEnum):
    SMALL = "small"
    PUBLISHED = "published"


Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="With none, the stored reviews.", readable=False),
]
Output = Annotated[
    Path, typer.Option(metavar="DIR", help="The model's folder. An unfinished run there resumes.")
]
Examples = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Your own examples, as JSON Lines.", readable=False),
]
Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The public sets: start afresh, not from the shipped model."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32, help="The same seed gives the same model.")]
Base = Annotated[str, typer.Option(help="The model to start from: a hub name or a folder.")]
Epochs = Annotated[int, typer.Option(min=1, help="Passes over the data.")]
Steps = Annotated[int | None, typer.Option(min=1, help="In place of --epochs.")]
BatchSize = Annotated[int, typer.Option(min=1, help="Examples in one step.")]
LearningRate = Annotated[float, typer.Option(min=1e-8, max=1, help="At its peak.")]
MaxTokens = Annotated[int, typer.Option(min=16, max=512, help="In one example.")]
FrozenLayers = Annotated[int, typer.Option(min=0, help="Leave the lowest as they are: quicker.")]


@train.command()
def opinions(
    output: Output,
    files: Examples = None,
    data: Data = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data.")] = 3,
    learning_rate: Annotated[
        float | None, typer.Option(min=1e-8, max=1, help="By default 3e-4 with --data, else 5e-5.")
    ] = None,
    seed: Seed = 0,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Tune the opinion reader on your own examples, or rebuild it from public data."""
    _need_examples(files, data)
    with _running(output, seed, device) as run:
        from worker.training.opinions.course import own_round
        from worker.training.opinions.train import rebuild_opinions, train_opinions

        if data:
            report = rebuild_opinions(data, epochs, learning_rate, run)
        else:
            report = train_opinions(own_round(files or [], epochs, learning_rate, seed), run)
    _print(report, "REVSUM_OPINIONS_MODEL", output, json=json)


@train.command()
def clauses(
    output: Output,
    files: Examples = None,
    data: Data = None,
    epochs: Epochs = 1,
    learning_rate: LearningRate = 1e-3,
    seed: Seed = 0,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Tune the writer of key points on your own examples, or rebuild it from public data."""
    _need_examples(files, data)
    with _running(output, seed, device) as run:
        from worker.pipeline.models.clauses.card import SHIPPED
        from worker.training.points.examples import own_examples
        from worker.training.points.writer import rebuild_clauses, train_clauses

        if data:
            report = rebuild_clauses(data, epochs, learning_rate, run)
        else:
            examples = own_examples(files or [], seed)
            report = train_clauses(examples, SHIPPED, epochs, learning_rate, run)
    _print(report, "REVSUM_CLAUSES_MODEL", output, json=json)


@train.command()
def matcher(
    output: Output,
    files: Examples = None,
    data: Data = None,
    epochs: Epochs = 2,
    learning_rate: LearningRate = 2e-3,
    seed: Seed = 0,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Tune the model that counts who makes a key point, or rebuild it from public data."""
    _need_examples(files, data)
    with _running(output, seed, device) as run:
        from worker.pipeline.models.matcher.card import SHIPPED
        from worker.training.points.examples import own_examples, public_examples
        from worker.training.points.matcher import train_matcher

        examples = public_examples(data) if data else own_examples(files or [], seed)
        report = train_matcher(examples, None if data else SHIPPED, epochs, learning_rate, run)
    _print(report, "REVSUM_MATCHER_MODEL", output, json=json)


@train.command()
def copycat(
    output: Output,
    files: Files = None,
    size: Annotated[Size, typer.Option(help="small suits a CPU.")] = Size.SMALL,
    steps: Annotated[
        int | None, typer.Option(min=1, help="By default 4,000 if small, else 100,000.")
    ] = None,
    seed: Seed = 0,
    product: flag.Product = None,
    columns: flag.Columns = None,
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Train the paper profile's Copycat. It needs reviews, and no labels."""
    options = revsum.ReadOptions(product=product, columns=flag.parse_columns(columns))
    with _running(output, seed, device) as run:
        from revsum.cli.training_corpus import read_corpus

        corpus = read_corpus(files or [], options, database_url, run)
        from worker.training.copycat import SIZES, train_copycat

        report = train_copycat(corpus, SIZES[size], run, steps)
    _print(report, "REVSUM_COPYCAT_MODEL", output, json=json)


@train.command()
def reader(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="SQuAD's JSON or SubjQA's CSV.", readable=False),
    ],
    output: Output,
    dev: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score on this, not on a held-out tenth.")
    ] = None,
    base: Base = "distilbert/distilbert-base-cased-distilled-squad",
    epochs: Epochs = 3,
    steps: Steps = None,
    batch_size: BatchSize = 16,
    learning_rate: LearningRate = 5e-5,
    max_tokens: MaxTokens = 384,
    frozen_layers: FrozenLayers = 0,
    empty_windows: Annotated[
        float, typer.Option(min=0, max=1, help="The share to keep of windows with no answer.")
    ] = 1.0,
    seed: Seed = 0,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Fine-tune a reader on questions and their answers. Reports exact match and F1."""
    with _running(output, seed, device) as run:
        questions = [question for file in files for question in read_questions(file)]
        dev_questions = read_questions(dev) if dev else None
        from worker.training.reader import train_reader
        from worker.training.tuning import Tuning

        tuning = Tuning(
            base=base,
            epochs=epochs,
            steps=steps,
            batch_size=batch_size,
            learning_rate=learning_rate,
            max_tokens=max_tokens,
            frozen_layers=frozen_layers,
        )
        report = train_reader(questions, dev_questions, tuning, run, empty_windows)
    _print(report, "REVSUM_READER_MODEL or REVSUM_PAPER_READER_MODEL", output, json=json)


@train.command()
def sentiment(
    output: Output,
    files: Files = None,
    base: Base = "google-bert/bert-base-uncased",
    reviews: Annotated[int, typer.Option(min=1, help="Learn from at most this many.")] = 300_000,
    epochs: Epochs = 20,
    steps: Steps = None,
    batch_size: BatchSize = 128,
    learning_rate: LearningRate = 5e-5,
    max_tokens: MaxTokens = 128,
    frozen_layers: FrozenLayers = 0,
    seed: Seed = 0,
    product: flag.Product = None,
    columns: flag.Columns = None,
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Train a rating predictor. The defaults are the paper's, and need a GPU."""
    options = revsum.ReadOptions(product=product, columns=flag.parse_columns(columns))
    with _running(output, seed, device) as run:
        from revsum.cli.training_corpus import read_corpus

        corpus = read_corpus(files or [], options, database_url, run)
        from worker.training.sentiment import train_sentiment
        from worker.training.tuning import Tuning

        tuning = Tuning(
            base=base,
            epochs=epochs,
            steps=steps,
            batch_size=batch_size,
            learning_rate=learning_rate,
            max_tokens=max_tokens,
            frozen_layers=frozen_layers,
        )
        report = train_sentiment(corpus, tuning, run, reviews)
    _print(report, "REVSUM_SENTIMENT_MODEL", output, json=json)


def _need_examples(files: list[Path] | None, data: Path | None) -> None:
    if bool(files) == bool(data):
        raise InputError(
            "Name either a file of your own examples, or --data with the folder of public sets. "
            "docs/training.md describes both."
        )


@contextmanager
def _running(output: Path, seed: int, device: str | None) -> Iterator[Run]:
    from revsum.cli.progress_bars import shown_progress
    from worker.settings import ModelSettings

    with shown_progress() as progress:
        device = device or ModelSettings().device
        run = Run(output=output.expanduser(), seed=seed, device=device, progress=progress)
        run.check_output()
        yield run


def _print(report: Report, setting: str, output: Path, *, json: bool) -> None:
    if json:
        say_json(report)
    else:
        for name, value in report.items():
            shown = f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
            say(f"{name.replace('_', ' '):<32}{shown:>12}")
    say(f"To use it, set {setting} to {output.expanduser().resolve()}", stderr=True)
