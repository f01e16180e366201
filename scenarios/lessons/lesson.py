"""Lessons: some runs, and steps that each move the app and say a few sentences about what it shows."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from ...engine.errors import InputError, excerpt, unknown
from ...engine.generation import STREAM_VERSION
from .. import library
from ..arguments import flattened
from ..formats.files import read_toml, within
from ..idle import refuse_idle
from ..loading import load_among_others, same_problem
from ..scenario import Scenario
from ..schema.base import Section, Whole, one_of, validate
from .figures import FIGURE_NAMES

REFERENCE = re.compile(r"\{(\w+)\.(\w+)\}")
_SIDE = r"\s*(?:(-?\d+(?:\.\d+)?)|(\w+)\.(\w+))\s*"
_COMPARISON = re.compile(rf"{_SIDE}(<=|>=|<|>|=){_SIDE}")
_SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}

Text = Annotated[str, Field(min_length=1, max_length=2000)]
Screen = Literal[
    "run", "phases", "population", "program", "debugger", "selection", "lab", "curves", "family-tree", "compare"
]
Panel = Literal["error", "diversity", "specialists", "size", "cases", "events"]
Event = Literal["solution", "new best", "lost case", "sweep", "specialist parent"]
Chart = Literal["median", "size", "sweeps", "distance", "behaviours"]


class Tally(Section):
    study: str = Field(description="The study whose table of runs is counted.")
    where: dict[str, str | float] = Field(default_factory=dict, description="The value that each column must have.")
    by_generation: Whole | None = Field(None, ge=0, description="Count only solutions found by this generation.")


class TalliesFile(Section):
    stream_version: int
    command: str
    figures: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Tallies:
    figures: dict[str, dict[str, float]]
    """For each tally: `runs`, `solved`, and the median of each column of numbers, such as `median_generation`."""
    provenance: str = ""


def tallies_path(lesson: Path) -> Path:
    return lesson.parent / "tallies" / lesson.name


def read_tallies(lesson: Path, wanted: Mapping[str, Tally]) -> Tallies:
    if not wanted:
        return Tallies({})
    path = tallies_path(lesson)
    if not path.exists():
        raise InputError(f"{path} is missing; `python -m {__package__}.tallies FOLDER {lesson}` makes it")
    document = read_toml(path)
    with within(path):
        file = validate(TalliesFile, document)
    studies = ", ".join(dict.fromkeys(tally.study for tally in wanted.values()))
    age = "" if file.stream_version == STREAM_VERSION else f" (now {STREAM_VERSION})"
    return Tallies(file.figures, f"(Study {studies}, run beforehand with stream version {file.stream_version}{age}.)")


class LessonRun(Section):
    scenario: str = Field(description="A built-in name, or a file relative to the lesson.")
    set: dict[str, Any] = Field(default_factory=dict, description="Keys to change, as with `--set`.")


class Remark(Section):
    text: Text
    when: str = Field(description="A condition on figures, such as `a.solved = 1 and a.generation < 100`.")


class Step(Section):
    ask: Text | None = Field(None, description="A question, put before the step shows anything.")
    choices: tuple[Remark, ...] = Field((), max_length=4, description="Answers, each right `when` its condition holds.")
    run: str | None = Field(None, description="The run to show. By default, the first.")
    screen: Annotated[Screen, one_of("screen", lambda: get_args(Screen))] = "run"
    panel: Annotated[Panel | None, one_of("panel", lambda: get_args(Panel))] = Field(
        None, description="A panel of the `run` screen, to fill it."
    )
    generation: Whole | None = Field(None, ge=0, description="Rewind or run to it. On `compare`, race by generations.")
    evaluations: Whole | None = Field(None, ge=1, description="On `compare`: race by evaluations, up to this many.")
    until: Annotated[Event | None, one_of("event", lambda: get_args(Event))] = Field(
        None, description="Then run on until this happens, or the run ends."
    )
    chart: Annotated[Chart, one_of("chart", lambda: get_args(Chart))] = Field(
        "median", description="On `compare`: the chart beside the best error."
    )
    text: Text = Field(description="What to say once the app is there. `{run.figure}` is replaced.")
    remarks: tuple[Remark, ...] = Field((), description="Sentences that follow only `when` their condition holds.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.ask is None) != (not self.choices) or len(self.choices) == 1:
            raise ValueError("a question needs both `ask` and two to four `choices`")
        if self.panel and self.screen != "run":
            raise ValueError('`panel` needs screen = "run"')
        if self.screen == "compare" and (self.until or (self.generation is None) == (self.evaluations is None)):
            raise ValueError("a `compare` step needs either `generation` or `evaluations`, and no `until`")
        if self.evaluations and self.screen != "compare":
            raise ValueError('`evaluations` needs screen = "compare"')
        return self

    def references(self) -> Iterator[tuple[str, str]]:
        """Each run or tally, with the figure, that is needed once the app is there."""
        for remark in (*self.remarks, *self.choices):
            for parts in _comparisons(remark.when):
                yield from ((name, figure) for name, figure in (parts[1:3], parts[5:7]) if name)
        yield from REFERENCE.findall(" ".join([self.text, *(remark.text for remark in self.remarks)]))


class LessonFile(Section):
    title: str = Field(max_length=200)
    description: str = Field("", max_length=2000)
    runs: dict[str, LessonRun] = Field(min_length=1, max_length=4)
    tallies: dict[str, Tally] = Field(default_factory=dict)
    steps: tuple[Step, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    scenarios: dict[str, Scenario]
    tallies: Tallies


def read_lesson(path: Path) -> LessonFile:
    document = read_toml(path)
    with within(path):
        return validate(LessonFile, document)


def load_lesson(source: str | Path, overrides: Mapping[str, Any] | None = None) -> Lesson:
    """A built-in lesson or a file, with everything checked. `overrides` apply to each of its runs."""
    path = library.locate("lessons", source)
    file = read_lesson(path)
    with within(source):
        scenarios = {}
        for name, run in file.runs.items():
            scenario = library.scenario_beside(path.parent, run.scenario)
            with within(f"runs.{name}"):
                scenarios[name] = load_among_others(scenario, flattened(run.set) | dict(overrides or {}), live=True)
        refuse_idle(list(scenarios.values()), overrides or {})
        lesson = Lesson(file.title, file.steps, scenarios, read_tallies(path, file.tallies))
        for number, step in enumerate(file.steps, 1):
            with within(f"steps.{number}"):
                _check(step, lesson)
    return lesson


def _check(step: Step, lesson: Lesson) -> None:
    first, *others = lesson.scenarios.values()
    if step.run is not None and step.run not in lesson.scenarios:
        raise InputError(unknown("run", step.run, lesson.scenarios))
    if step.screen == "compare" and not all(same_problem(first, other) for other in others):
        raise InputError("runs can be compared only on the same problem")
    if REFERENCE.search(" ".join([step.ask or "", *(choice.text for choice in step.choices)])):
        raise InputError("a question comes before the figures, so it cannot quote any")
    known = lesson.tallies.figures | dict.fromkeys(lesson.scenarios, FIGURE_NAMES)
    for name, figure in step.references():
        if name not in known:
            raise InputError(unknown("run or tally", name, known))
        if figure not in known[name]:
            raise InputError(unknown("figure", figure, known[name]))


def _comparisons(condition: str) -> Iterator[tuple[str, ...]]:
    for part in re.split(r"\sand\s", condition, flags=re.IGNORECASE):
        if not (match := _COMPARISON.fullmatch(part)):
            raise InputError(f"{excerpt(part)} should be a comparison, such as 'a.generation < 100'")
        yield match.groups("")


def holds(condition: str, figure: Callable[[str, str], Any]) -> bool:
    """A comparison with a figure that is missing, or is not a number, is false."""

    def side(number: str, name: str, key: str) -> float:
        value = float(number) if number else figure(name, key)
        return value if isinstance(value, int | float) else float("nan")

    return all(_SIGNS[parts[3]](side(*parts[:3]), side(*parts[4:])) for parts in _comparisons(condition))
