"""`select`: what selection would do with an error matrix."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Assignments, Json, Plugins, Seed, overrides_from
from .output import compile_progress, note, say, say_json


def select(
    file: Annotated[Path, typer.Argument(metavar="ERRORS.csv", help="A row a program, a column a case.")],
    assignments: Assignments = None,
    header: Annotated[bool | None, typer.Option(help="Whether the first row names the cases.")] = None,
    names: Annotated[bool | None, typer.Option(help="Whether the first column names the programs.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="NAME", help="A case's column: a name, a place or a pattern with *. Repeatable."
        ),
    ] = None,
    effort: Annotated[float, typer.Option(min=0.01, max=30, help="Scales the time spent; 1 is about a second.")] = 1,
    seed: Seed = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Each program's share of selections, and its chance to be a parent. --set takes selection and sampling keys."""
    from ...engine.kernels.rng import keys
    from ...engine.selection.probabilities.chances import chances
    from ...scenarios.arguments import assigned
    from ...scenarios.formats.matrices import read_matrix
    from ...scenarios.idle import check_effect, why_idle
    from ...scenarios.schema.base import validate
    from ...scenarios.schema.common import SelectSettings

    settings = validate(SelectSettings, assigned({}, overrides := overrides_from(seed, assignments)))
    for name in overrides:
        if cause := why_idle(name, settings):
            check_effect(name, cause, overrides)
    matrix, key = read_matrix(file, header, names, columns or ()), keys(settings.seed, 0).measurement
    for line in matrix.notes:
        note(line)
    with compile_progress():
        found = chances(matrix.errors, settings.selection.build(), settings.sampling.build(), effort, key)
    if json:
        arrays = {name: getattr(found, name).tolist() for name in ("probability", "survival")}
        errors = {name: getattr(found, name).tolist() for name in ("standard_error", "survival_error")}
        read = {"programs": matrix.programs, "cases": matrix.cases, "ignored": list(matrix.ignored)}
        return say_json(arrays | {"exact": found.exact} | errors | read)
    rows, cases = matrix.errors.shape
    how = "Exact." if found.exact else "Estimated by simulation; ± is the standard error."
    say(
        f"{rows:,} programs on {cases:,} cases, {settings.selection.method}, sampling {settings.sampling.scheme}. {how}"
    )
    width, figures = max(len("program"), *map(len, matrix.programs)), 11 if found.exact else 19
    lines = [f"{'program':{width}}  {'probability':{figures}}  survival"]
    for row, name in enumerate(matrix.programs):
        probability, survival = f"{found.probability[row]:.6f}", f"{found.survival[row]:.6f}"
        if not found.exact:
            probability += f" ± {found.standard_error[row]:.6f}"
            survival = f"{found.survival[row]:.3f} ± {found.survival_error[row]:.3f}"
        lines.append(f"{name:{width}}  {probability:{figures}}  {survival}")
    return say("\n".join(lines))
