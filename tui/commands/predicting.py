"""`predict`: a run's program on new inputs."""

from pathlib import Path
from typing import Annotated

import typer

from ...engine.errors import InputError
from ..text import printable
from .options import Json, Plugins, Size
from .output import compile_progress, counting, note, results, say_json


def predict(
    source: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder, or STUDY@N for a run of a study.")],
    file: Annotated[Path, typer.Argument(metavar="NEW.csv", help="A table with a column for each input.")],
    simplified: Annotated[bool, typer.Option("--simplified", help="Use the best program's simplified form.")] = False,
    program_file: Annotated[
        Path | None, typer.Option("--program", metavar="FILE", help="Use the program in this file.")
    ] = None,
    size: Size = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Print the best program's outputs for new inputs, as CSV with a row for each."""
    from ...scenarios.cases.new_inputs import new_inputs
    from ...scenarios.predicting import outputs_csv, outputs_for
    from ...scenarios.runs.results import program_in, result_of

    if simplified and program_file:
        raise InputError("give --simplified or --program, not both; `lexiscope simplify` simplifies a file's program")
    if size is not None and program_file:
        raise InputError("give --size or --program, not both")
    with compile_progress():
        if program_file:
            scenario, program = program_in(program_file, source)
        else:
            with counting("rebuilding generation") as progress:
                scenario, program, has_finished = result_of(source, simplified, progress, size)
            if not has_finished:
                note(f"{source} has not finished, so this is its {'best ' * (size is None)}program so far.")
        inputs = new_inputs(scenario.problem, scenario.column_names, file)
        outputs = outputs_for(scenario.evaluator, program, inputs.blocks)
    for text in inputs.notes:
        note(text)
    if lacking := sum(None in it if isinstance(it, tuple) else it is None for it in outputs):
        note(f"The program gives no output for {lacking:,} of {len(outputs):,} row(s).")
    if json:
        return say_json({"outputs": outputs})
    text, stream = outputs_csv(scenario.column_names[scenario.problem.input_count :], outputs), results()
    return print(printable(text) if stream.isatty() else text, end="", file=stream, flush=True)
