"""Lessons: some runs, and steps that each move the app and say a few sentences about what it shows."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
import tomli_w
from pydantic import Field, FiniteFloat, model_validator

from ...engine.errors import InputError, excerpt, unknown
from ...engine.generation import STREAM_VERSION
from .. import library
from ..arguments import assigned, flattened
from ..cases.sources import anchored
from ..formats.files import read_text, read_toml, within
from ..formats.matrices import EXAMPLE, Matrix
from ..idle import refuse_idle
from ..loading import load_among_others, resolve, same_problem
from ..scenario import Scenario
from ..schema.base import Section, Whole, one_of, validate
from .figures import FIGURE_NAMES

REFERENCE = re.compile(r"\{(\w+)\.(\w+)\}")
_SIDE = r"\s*(?:(-?\d+(?:\.\d+)?)|(\w+)\.(\w+))\s*"
_COMPARISON = re.compile(rf"{_SIDE}(<=|>=|<|>|=){_SIDE}")
_SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}

Text = Annotated[str, Field(min_length=1, max_length=2000)]
Screen = Literal[
    "run", "phases", "population", "program", "debugger", "selection", "lab", "curves", "family-tree", "compare",
    "board", "editor",
]  # fmt: skip
Board = Literal["task", "cases", "program", "outputs", "population", "parents", "child"]
Phase = Literal["sample", "evaluate", "select", "vary"]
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


def read_tallies(lesson: Path, wanted: Mapping[str, Tally], file: TalliesFile | None = None) -> Tallies:
    """From the file beside the lesson, or else from the `file` that the lesson carries."""
    if not wanted:
        return Tallies({})
    if (path := tallies_path(lesson)).exists():
        document = read_toml(path)
        with within(path):
            file = validate(TalliesFile, document)
    if file is None:
        raise InputError(f"{path} is missing; `python -m {__package__}.tallies FOLDER {lesson}` makes it")
    studies = ", ".join(dict.fromkeys(tally.study for tally in wanted.values()))
    age = f", with stream version {file.stream_version}, not today's" * (file.stream_version != STREAM_VERSION)
    return Tallies(file.figures, f"From other runs: the study {studies}{age}.")


class LessonRun(Section):
    scenario: str | None = Field(None, description="A built-in name, or a file relative to the lesson.")
    set: dict[str, Any] = Field(default_factory=dict, description="Keys to change, as with `--set`.")

    @model_validator(mode="after")
    def _has_a_problem(self) -> Self:
        if self.scenario is None and not any(key.startswith("problem.") for key in flattened(self.set)):
            raise ValueError("a run needs a `scenario`, or else a `problem` in its `set`")
        return self


class Remark(Section):
    text: Text
    when: str = Field(description="A condition on figures, such as `a.solved = 1 and a.generation < 100`.")


class Choice(Section):
    text: Text
    when: str | None = Field(None, description="It is right when this condition on figures holds.")
    right: bool = Field(False, description="It is right whatever the runs do.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.right and self.when is not None:
            raise ValueError("a choice has either `when` or `right`")
        return self


class Dials(Section):
    N: Whole | None = Field(None, ge=1, le=99_999, description="Programs. By default, the run's.")
    T: Whole | None = Field(None, ge=1, le=99_999, description="Cases. By default, the run's.")
    D: Whole | None = Field(None, ge=1, le=99_999, description="The divisor. By default, one over the run's rate.")
    chosen: Literal["N", "T", "D"] = Field("T", description="The one that the arrows change.")

    def numbers(self, scenario: Scenario) -> list[int]:
        own = scenario.settings.population, len(scenario.problem.training), round(1 / scenario.sampling.rate)
        return [given or usual for given, usual in zip((self.N, self.T, self.D), own, strict=True)]


_SCREENS_OF_KEYS = {
    "panel": ("run",),
    "evaluations": ("compare",),
    "board": ("board",),
    "matrix": ("lab",),
    "order": ("lab",),
    "epsilon": ("lab",),
    "phase": ("phases",),
    "dials": ("curves",),
    "passed": ("editor",),
    "program": ("board", "editor", "program", "debugger"),
}


class Step(Section):
    ask: Text | None = Field(None, description="A question, put before the step shows anything.")
    choices: tuple[Choice, ...] = Field((), max_length=4, description="Answers, each right `when` its condition holds.")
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
    pace: Literal[1, 2, 5, 10, 20, 50, 100] | None = Field(None, description="Generations a second, on the way there.")
    board: Annotated[Board | None, one_of("board", lambda: get_args(Board))] = Field(
        None, description="On `board`: what it shows. By default, the population."
    )
    program: str | None = Field(None, max_length=20_000, description="The text of a program to show or to start from.")
    matrix: tuple[tuple[FiniteFloat, ...], ...] | None = Field(
        None, min_length=1, max_length=26, description="On `lab`: errors, with a row for each program."
    )
    order: tuple[Whole, ...] | None = Field(None, description="On `lab`: the cases that a selection has drawn so far.")
    epsilon: bool | None = Field(None, description="With `order`: select by epsilon lexicase.")
    phase: Annotated[Phase | None, one_of("phase", lambda: get_args(Phase))] = Field(
        None, description="On `phases`: the one to show."
    )
    dials: Dials | None = Field(None, description="On `curves`: N, T and D.")
    passed: Text | None = Field(None, description="On `editor`: what to say once the program passes every case.")
    text: Text = Field(description="What to say once the app is there. `{run.figure}` is replaced.")
    remarks: tuple[Remark, ...] = Field((), description="Sentences that follow only `when` their condition holds.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.ask is None) != (not self.choices) or len(self.choices) == 1:
            raise ValueError("a question needs both `ask` and two to four `choices`")
        if len({choice.when is None for choice in self.choices}) > 1:
            raise ValueError("either every choice has a `when`, or none has")
        if self.choices and not (self.is_prediction or any(choice.right for choice in self.choices)):
            raise ValueError("no choice has a `when`, and none is `right`")
        for key, screens in _SCREENS_OF_KEYS.items():
            if getattr(self, key) is not None and self.screen not in screens:
                raise ValueError(f"`{key}` needs screen = " + " or ".join(f'"{screen}"' for screen in screens))
        if self.screen == "board" and (self.board in ("program", "outputs")) != (self.program is not None):
            raise ValueError('a `program` goes with board = "program" or "outputs", and they need one')
        if self.epsilon and self.order is None:
            raise ValueError("`epsilon` needs an `order`")
        if self.matrix and not (self.matrix[0] and len(set(map(len, self.matrix))) == 1):
            raise ValueError("every row of `matrix` needs the same number of errors, and at least one")
        if self.order and (len(set(self.order)) < len(self.order) or not set(self.order) <= set(range(self._cases))):
            raise ValueError(f"`order` names cases from 0 to {self._cases - 1}, each at most once")
        if self.screen == "compare" and (self.until or (self.generation is None) == (self.evaluations is None)):
            raise ValueError("a `compare` step needs either `generation` or `evaluations`, and no `until`")
        return self

    @property
    def _cases(self) -> int:
        return len(self.lab_matrix().cases)

    def lab_matrix(self) -> Matrix:
        if self.matrix is None:
            return EXAMPLE
        errors = np.array(self.matrix)
        return Matrix(errors, list(ascii_uppercase[: len(errors)]), Matrix.of(errors).cases)

    @property
    def is_prediction(self) -> bool:
        """Whether it is the runs that settle its question."""
        return any(choice.when is not None for choice in self.choices)

    @property
    def needs_runs(self) -> bool:
        """If not, it can be shown while the first kernels compile."""
        stands_alone = self.screen in ("lab", "curves") or self.board in ("task", "cases", "program")
        return not stands_alone or self.generation is not None or bool(self.until) or any(self.references())

    def references(self) -> Iterator[tuple[str, str]]:
        """Each run or tally, with the figure, that is needed once the app is there."""
        conditions = [*(it.when for it in self.remarks), *(it.when for it in self.choices if it.when is not None)]
        for condition in conditions:
            for parts in _comparisons(condition):
                yield from ((name, figure) for name, figure in (parts[1:3], parts[5:7]) if name)
        yield from REFERENCE.findall(" ".join([self.text, *(remark.text for remark in self.remarks)]))


class LessonFile(Section):
    title: str = Field(max_length=200)
    description: str = Field("", max_length=2000)
    runs: dict[str, LessonRun] = Field(min_length=1, max_length=4)
    tallies: dict[str, Tally] = Field(default_factory=dict)
    counted: TalliesFile | None = Field(None, description="The tallies' figures, where no file beside it has them.")
    steps: tuple[Step, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    scenarios: dict[str, Scenario]
    tallies: Tallies
    name: str | None = None
    """Of a built-in one."""

    def scenario_of(self, step: Step) -> Scenario:
        return self.scenarios[step.run or next(iter(self.scenarios))]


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
            with within(f"runs.{name}"):
                scenarios[name] = _scenario(run, path, overrides or {})
        refuse_idle(list(scenarios.values()), overrides or {})
        tallies, is_built_in = read_tallies(path, file.tallies, file.counted), path.parent == library.FOLDER / "lessons"
        lesson = Lesson(file.title, file.steps, scenarios, tallies, path.stem if is_built_in else None)
        for number, step in enumerate(file.steps, 1):
            with within(f"steps.{number}"):
                _check(step, lesson)
    return lesson


def _scenario(run: LessonRun, lesson: Path, overrides: Mapping[str, Any]) -> Scenario:
    if run.scenario is None:
        return resolve(assigned({}, run.set), overrides, lesson.stem, lesson.parent, live=True)
    source = library.scenario_beside(lesson.parent, run.scenario)
    return load_among_others(
        source, flattened(anchored(assigned({}, run.set), lesson.parent)) | dict(overrides), live=True
    )


def lesson_text(source: str | Path) -> str:
    """A lesson's file, with the tallies that it quotes, so that a copy plays anywhere."""
    path = library.locate("lessons", source)
    file, text = read_lesson(path), read_text(path).rstrip()
    if file.counted or not (file.tallies and tallies_path(path).exists()):
        return text
    with within(source):
        quoted = {reference for step in file.steps for reference in step.references()}
        counted = validate(TalliesFile, read_toml(tallies_path(path))).model_dump()
    counted["figures"] = {
        name: {key: value for key, value in figures.items() if (name, key) in quoted}
        for name, figures in counted["figures"].items()
    }
    return f"{text}\n\n{tomli_w.dumps({'counted': counted}).rstrip()}"


def _check(step: Step, lesson: Lesson) -> None:
    first, *others = lesson.scenarios.values()
    if step.run is not None and step.run not in lesson.scenarios:
        raise InputError(unknown("run", step.run, lesson.scenarios))
    if step.screen == "compare" and not all(same_problem(first, other) for other in others):
        raise InputError("runs can be compared only on the same problem")
    if REFERENCE.search(" ".join([step.ask or "", *(choice.text for choice in step.choices)])):
        raise InputError("a question comes before the figures, so it cannot quote any")
    if REFERENCE.search(step.passed or ""):
        raise InputError("`passed` is shown as written, so it cannot quote figures")
    if step.program is not None and step.screen != "editor":  # an exercise may start from a mistake
        with within("program"):
            lesson.scenario_of(step).language.parse(step.program)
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
