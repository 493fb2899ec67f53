"""`evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from revsum import Treatment
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json
from revsum.treatment import recipe_choice
from worker.pipeline.recipe import Recipe
from worker.settings import ModelSettings


def evaluate(
    data: Annotated[Path, typer.Argument(help="A folder with one folder for each set.")] = Path(
        "data"
    ),
    sets: Annotated[
        list[str] | None,
        typer.Option(
            "--set", help="Only laptop-acos, amazon-gold, opinosis, hu-liu, planted or paper."
        ),
    ] = None,
    profile: Annotated[str | None, typer.Option(help="fused, fast or fluent.")] = None,
    tuning: Annotated[
        bool,
        typer.Option("--tuning", help="Use the rows set aside for tuning, where there are any."),
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave out the BART-alone baseline.")
    ] = False,
    device: flag.Device = None,
    json: flag.Json = False,
) -> None:
    """Score a profile on public data sets, through the real pipeline, beside baselines."""
    from revsum.cli.progress_bars import shown_progress
    from worker.evaluation import suite
    from worker.evaluation.bench import Bench

    recipe = Recipe(**recipe_choice(Treatment(profile=profile)).defaults)
    models = ModelSettings(device=device) if device else ModelSettings()
    with shown_progress() as progress:
        bench = Bench(models.choice(), recipe, progress, tuning=tuning, slow_baselines=not quick)
        results = suite.evaluate(data, sets or (), bench)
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
    return f"{value:.1f}" if value > 1 else f"{value:.3f}"
