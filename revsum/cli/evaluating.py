"""`evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json

_COMPARISON = "The paper's comparison (--set mrcbert)"


def evaluate(
    data: Annotated[Path, typer.Argument(help="A folder with one folder for each set.")] = Path(
        "data"
    ),
    sets: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            help="Only dmaste, laptop-acos, hard-cases, amazon-gold, fewsum, computers, "
            "opinosis, hu-liu, planted or paper. "
            "These run only if named: copycat, xquad, subjqa and mrcbert.",
        ),
    ] = None,
    profile: Annotated[str | None, typer.Option(help="fused, fast, fluent or paper.")] = None,
    tuning: Annotated[
        bool,
        typer.Option("--tuning", help="Use the rows set aside for tuning, where there are any."),
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave out the BART-alone baseline.")
    ] = False,
    arm: Annotated[
        Literal["aspects", "ratings", "raw"],
        typer.Option(
            help="Opinions by aspect or by rating, or raw reviews by rating.",
            rich_help_panel=_COMPARISON,
        ),
    ] = "aspects",
    sample: Annotated[
        int | None, typer.Option(min=1, help="Only this many reviews.", rich_help_panel=_COMPARISON)
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Keep results here, to resume.", rich_help_panel=_COMPARISON
        ),
    ] = None,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Score a profile on public data sets, through the real pipeline, beside baselines."""
    from revsum.cli.progress_bars import shown_progress
    from revsum.treatment import recipe_choice
    from worker.evaluation import paper_suite, suite
    from worker.evaluation.bench import Bench
    from worker.evaluation.comparison import Plan
    from worker.pipeline.recipe import Recipe
    from worker.settings import ModelSettings

    recipe = Recipe(**recipe_choice(revsum.Treatment(profile=profile)).defaults)
    models = ModelSettings(device=device) if device else ModelSettings()
    with shown_progress() as progress:
        bench = Bench(models.choice(), recipe, progress, tuning=tuning, slow_baselines=not quick)
        by_name = paper_suite.sets(Plan(arm=arm, sample=sample, cache=cache))
        usual = [name for name in sets or () if name not in by_name]
        results = suite.evaluate(data, usual, bench) if usual or not sets else {}
        results |= {name: by_name[name](data, bench) for name in sets or () if name in by_name}
    if json:
        say_json(results)
        return
    for name, systems in results.items():
        measures = list(dict.fromkeys(measure for each in systems.values() for measure in each))
        width = max(map(len, (name, *systems)))
        say("  ".join((name.ljust(width), *(measure.rjust(6) for measure in measures))))
        for system, values in systems.items():
            cells = (
                _shown(values.get(measure)).rjust(max(len(measure), 6)) for measure in measures
            )
            say("  ".join((system.ljust(width), *cells)).rstrip())
        say("")


def _shown(value: float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value)
    return f"{value:.1f}" if value > 1 else f"{value:.3f}"
