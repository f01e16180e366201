"""What `run` and `resume` print at the end."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ...scenarios.arguments import shell_word
from ...scenarios.inspection.numbers import compact, counted, figure
from ...scenarios.scores import NEARLY, SCORE_NAMES, nearly_best, recorded_scores, recorded_text, score_text
from ...scenarios.verdicts import SIMPLIFIED_FAILS, recorded_verdict
from ..text import no_source, single_line
from .interruption import Interruption
from .output import say, say_json

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_FRONT_ROWS = 8
_SECONDS_FOR_SOURCE = 3


def say_result(summary: dict[str, Any], scenario: Scenario, interruption: Interruption, json: bool) -> None:
    if json:
        return say_json(summary)
    counts, task = summary["evaluations"], summary["task"]
    outcome = "Not solved; " if task == "exact" else ""
    if task != "exact":
        say(_headline(task, *recorded_scores(task, summary["best"])))
    if verdict := recorded_verdict(summary):
        spoilt = summary["generalised"] and not summary["generalised_simplified"]
        say(f"{verdict.sentence} {SIMPLIFIED_FAILS}" if spoilt else verdict.sentence)
        outcome = f"Found in generation {summary['solved_at']}; "
    say(
        f"{outcome}{summary['generation'] + 1:,} generations and "
        f"{compact(counts['search'] + counts['simplification'])} evaluations with seed {summary['seed']}."
    )
    language, (*texts, source) = scenario.language, _explained(summary, scenario, interruption)
    programs = {"Best program": summary["best"], "Simplified": summary["simplified"]}
    if summary["best"]["program"] == summary["simplified"]["program"]:
        programs, texts = {"Best program, which simplifying left as it is": summary["best"]}, [texts[0] or texts[1]]
    for (title, program), text in zip(programs.items(), texts, strict=True):
        size = counted(program["size"], language.size_unit)
        facts = f"{size}, total error {figure(program['total_error'])}"
        if task != "exact":
            facts = f"{size}, {recorded_text(task, program)}"
        elif program["validation_error"] is not None:
            facts += f", validation error {figure(program['validation_error'])}"
        say(f"\n{title} ({facts})" + (f":\n{text}" if text else ""))
    say(f"\n{source}")
    if task != "exact":
        _say_nearly_best(summary, scenario, interruption)
        _say_front(summary["front"], nearly_best(summary["front"], summary["best"]), task, language.size_unit)
    return say(f"\nFingerprint {summary['fingerprint']}, recorded in {summary['out']}")


def _explained(summary: dict[str, Any], scenario: Scenario, interruption: Interruption) -> tuple[str, str, str]:
    """What to print for the best program, for its simplified form, and as the source."""
    from ...engine.explanation.listings import has_exact_form, readable
    from ...scenarios.explaining import in_time, shown

    best, simplified = (summary[form]["program"] for form in ("best", "simplified"))
    has_tags = has_exact_form(scenario.language)
    listing = [readable(scenario.language, simplified)]

    def work() -> str:
        listing[0] = (explanation := scenario.explain(simplified)).listing
        it = shown(scenario.explain(best), explanation)
        if it.source is None:
            return "\n".join(filter(None, [no_source(it.reason), it.warning]))
        listing[0] *= not has_tags
        heading = f"The {'simplified form' if it.is_simplified else 'best program'} as Python"
        lines = f"{heading} (checked on {it.checked:,} inputs):", it.source.rstrip(), it.warning and f"\n{it.warning}"
        return "\n".join(filter(None, lines))

    try:
        source = in_time(work, _SECONDS_FOR_SOURCE, lambda: interruption.status)
    except TimeoutError:
        source = f"No source yet; to make it: lexiscope export {shell_word(summary['out'])} --source solve.py"
    except Exception as error:  # the run is done and recorded, so its result must still be told
        source = single_line(no_source(error))
    return "" if has_tags else best, listing[0], source


def _say_nearly_best(summary: dict[str, Any], scenario: Scenario, interruption: Interruption) -> None:
    from ...scenarios.explaining import in_time

    task, out = summary["task"], shell_word(summary["out"])
    if small := nearly_best(summary["front"], summary["best"]):
        size = counted(small["size"], scenario.language.size_unit)
        say(f"\nNearly as good ({size}, {recorded_text(task, small)})")
        say(f"It is the smallest on the front whose training error is within {NEARLY:.0%} of the best's.")
        with suppress(Exception):  # the command below says what went wrong, and the result must still be told
            it = scenario.explain(small["program"])
            if source := in_time(lambda: it.source, _SECONDS_FOR_SOURCE, lambda: interruption.status):
                say(source.rstrip())
    if task == "regression" or small:
        option = f" --size {small['size']}" if small else ""
        say(f"\n{'As a formula' if task == 'regression' else 'To see it again'}: lexiscope explain {out}{option}")


def _headline(task: str, training: float | None, validation: float | None) -> str:
    name, trained = SCORE_NAMES[task], score_text(task, training)
    if validation is None:
        return f"Training {name} {trained}. No rows were held out, so it may do worse on new ones."
    return f"Held-out {name} {score_text(task, validation)}, training {name} {trained}."


def _say_front(front: list[dict[str, Any]], small: Mapping[str, Any] | None, task: str, unit: str) -> None:
    """Evenly spaced programs of it, with the smallest, the best and `small` among them."""
    count, name = min(len(front), _FRONT_ROWS), SCORE_NAMES[task]
    places = {place * (len(front) - 1) // max(count - 1, 1) for place in range(count)}
    shown = [program for place, program in enumerate(front) if place in places or program is small]
    some = f"{len(shown)} of its {len(front)} programs; " * (len(shown) < len(front))
    say(f"\nThe front of error against size ({some}`export --front` writes it):")
    rows = [(unit, "total error", f"training {name}", f"held-out {name}")]
    for program in shown:
        training, validation = (score_text(task, score) for score in recorded_scores(task, program))
        rows.append((str(program["size"]), figure(program["total_error"]), training, validation))
    for row in rows:
        say("".join(cell.rjust(len(title) + 3) for cell, title in zip(row, rows[0], strict=True)))
