"""What each phase of the loop did in one generation."""

from abc import abstractmethod

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ...engine.generation import Generation, Origin
from ...scenarios.inspection.numbers import figure, short_error
from ...scenarios.inspection.population import (
    cases_passed,
    copies_made,
    error_bands,
    offspring_sizes,
    parent_sizes,
    size_changes,
)
from ...scenarios.runs.run import Frame
from ..drawing.lines import Line, bar_rows, paragraph, runs
from ..sessions.session import Session
from ..themes import Inks
from .base.panel import Panel

_COHORT_MARKS = "0123456789abcdefghijklmnopqrstuvwxyz"
_ORIGINS: dict[int, str] = {Origin.OVERSIZE: "too large, so a copy", Origin.ULTRA: "ULTRA", Origin.UMAD: "UMAD"}


class PhasePanel(Panel):
    """A few sentences, and a picture under them. Nothing shows until the phase is `reached`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reached = False

    @abstractmethod
    def story(self, generation: Generation) -> str: ...

    @abstractmethod
    def picture(self, generation: Generation, width: int, height: int, inks: Inks) -> list[Line]: ...

    def subject(self, frame: Frame) -> object:
        return frame.generation, self.reached

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        return Content(f" · generation {frame.generation.number:,}" * self.reached), Content()

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        if not self.reached:
            return paragraph("Still to come: press N.", width, inks.muted)
        story = [*paragraph(self.story(frame.generation), width, inks.text), []]
        return story + self.picture(frame.generation, width, max(height - len(story), 2), inks)


class SamplePanel(PhasePanel):
    heading = "1 Sample"
    help = (
        "Which training cases the programs face in this generation. Standard lexicase uses them all. Down-sampling "
        "draws a fresh few for everybody, cohorts deal both programs and cases into groups, and reduced lexicase keeps "
        "one sample for the whole run (Ferguson et al., 2020)."
    )

    def story(self, generation: Generation) -> str:
        (first, *others), cases = generation.groups, generation.training_size
        sampled = len(first.first_sample)
        if first.ran is not None:
            return (
                f"Each program runs on {'about ' * bool(others)}{sampled:,} of the {cases:,} training "
                "cases, and ■ marks those that anybody runs. Selection uses them all, and estimates the missing "
                "errors from the program's ancestors."
            )
        if others:
            return (
                f"The programs and the {cases:,} training cases were dealt at random into {len(others) + 1} cohorts. "
                f"Cohort 0 has {len(first.programs):,} programs, which meet only its {len(first.cases):,} cases. "
                "Each case is marked with its cohort."
            )
        if len(first.cases) == cases:
            return f"Nothing is left out: every program will run on all {cases:,} training cases."
        again = (
            "The same are used in every generation."
            if self.session.run.maker_of(generation.number).sampling.is_fixed
            else ""
        )
        return (
            f"{len(first.cases):,} of the {cases:,} training cases were drawn (■), and the others (·) count for "
            f"nothing in this generation. {again or 'The next one draws again.'}"
        )

    def picture(self, generation: Generation, width: int, height: int, inks: Inks) -> list[Line]:
        marks, kinds = np.full(generation.training_size, "·"), np.zeros(generation.training_size, int)
        for index, group in enumerate(generation.groups):
            marks[group.cases] = _COHORT_MARKS[index % len(_COHORT_MARKS)] if len(generation.groups) > 1 else "■"
            kinds[group.cases] = 1 if index == 0 else 2
        if generation.is_estimated:
            marks, kinds = np.where(generation.runs_by_case, "■", "·"), np.sign(generation.runs_by_case)
        across = max(min((width - 12) // 20 * 10, 20 if len(marks) <= 20 * height else width), 5)
        styles = [inks.faint, inks.accent, inks.text]
        lines = [
            [
                Segment(f" case {first:>4}  ", inks.muted),
                *runs(" ".join(marks[first : first + across]) + " ", kinds[first : first + across].repeat(2), styles),
            ]
            for first in range(0, len(marks), across)[: height + 1]
        ]
        if len(lines) > height:
            lines[height - 1 :] = [[Segment(f" and {len(marks) - (height - 1) * across:,} more cases", inks.muted)]]
        return lines


class EvaluatePanel(PhasePanel):
    heading = "2 Evaluate"
    help = (
        "Every program runs on each of its cases, and gets an error for each; 0 is a pass. One program on one case is "
        "one evaluation, the unit in which the papers count effort. The errors are kept apart, not added up."
    )

    def story(self, generation: Generation) -> str:
        runs_made = int(generation.runs_by_case.sum())
        each = runs_made / len(generation.programs)
        ran = f"{len(generation.programs):,} programs each ran on {each:,.0f} cases."
        if generation.front:
            ran = f"Each program's weights were fitted to all the training cases. Then {ran}"
        if self.session.scenario.problem.task == "regression":
            return f"{ran} That gave {runs_made:,} errors, each the distance from an output to its answer."
        passes = int(cases_passed(self.session.scenario.problem, generation).sum())
        width, tolerance = generation.width, self.session.scenario.problem.tolerance
        passing = f"at most {figure(tolerance)}" if tolerance else "0"
        share = f"{passes:,} ({passes / runs_made:.0%})"
        result = (
            f"{runs_made:,} errors, of which {share} are {passing}"
            if width == 1
            else f"{runs_made:,} sets of {width} errors, of which {share} are all {passing}"
        )
        return f"{ran} That gave {result}, a pass."

    def picture(self, generation: Generation, width: int, height: int, inks: Inks) -> list[Line]:
        if self.session.scenario.problem.task == "regression":
            title, (names, counts) = "mean error", error_bands(generation, max(height - 1, 2))
        else:
            passed = cases_passed(self.session.scenario.problem, generation)
            step = int(passed.max()) // (height - 1) + 1
            title, counts = "cases passed", np.bincount(passed // step)
            names = [f"{low}" if step == 1 else f"{low}–{low + step - 1}" for low in range(0, len(counts) * step, step)]
        rows = [
            (f"{name:>12}", count / counts.max(), f"{count:>9,}", inks.primary)
            for name, count in zip(names, counts.tolist(), strict=True)
        ]
        return [[Segment(f" {title:>12}  programs", inks.muted)], *bar_rows(rows, width, inks)]


class SelectPanel(PhasePanel):
    heading = "3 Select"
    help = (
        "Parents are picked one selection at a time, and a program can be picked many times. Lexicase selection goes "
        "through the cases in a fresh random order each time, keeping only the best on each (Spector, 2012). Press w "
        "to replay one of these selections."
    )

    def story(self, generation: Generation) -> str:
        chosen, method = int((generation.children > 0).sum()), self.session.run.maker_of(generation.number).method
        return (
            f"{len(generation.selections):,} {method.name} selections fell on {chosen:,} of the "
            f"{len(generation.programs):,} programs. The others leave no child. Press w to replay a selection."
        )

    def picture(self, generation: Generation, width: int, height: int, inks: Inks) -> list[Line]:
        children, problem = generation.children, self.session.scenario.problem
        is_regression = problem.task == "regression"
        standing = generation.sample_errors if is_regression else cases_passed(problem, generation)
        title = "mean error" if is_regression else "cases passed"
        rows = [
            (
                f"{index:>7} {short_error(standing[index].item()):>13}",
                children[index] / children.max(),
                f"{children[index]:>9,}",
                inks.good,
            )
            for index in np.argsort(-children, kind="stable")[: height - 1].tolist()
            if children[index]
        ]
        return [[Segment(f" program  {title:>12}  selected", inks.muted)], *bar_rows(rows, width, inks)]


class VaryPanel(PhasePanel):
    heading = "4 Vary"
    help = (
        "Each child is made from its parent or parents by one operator, and the children replace the whole population. "
        "Mutation makes small random changes, ULTRA and alternation mix two parents, and the simplification operator "
        "tries to remove code without changing any error (Zhan, 2014)."
    )

    def story(self, generation: Generation) -> str:
        language = self.session.scenario.language
        parents, fit = parent_sizes(language, generation), ", without the fit," * bool(generation.front)
        if not len(parents):
            return f"Written programs took the place of every child, and will be generation {generation.number + 1:,}."
        size = float(offspring_sizes(language, generation).mean())
        return (
            f"The parents made {len(parents):,} children, which will be generation {generation.number + 1:,}. "
            f"{copies_made(generation):,} came out exactly like their first parent. Mean size{fit} went from "
            f"{figure(float(parents.mean()))} {language.size_unit} in the parents to {figure(size)}."
        )

    def picture(self, generation: Generation, width: int, height: int, inks: Inks) -> list[Line]:
        counts, names = np.bincount(generation.offspring.origins), generation.offspring.operator_names | _ORIGINS
        rows = [
            (f"{names[origin]:20}", count / counts.sum(), f"{count:>9,}", inks.secondary)
            for origin, count in enumerate(counts.tolist())
            if count
        ]
        changes = size_changes(self.session.scenario.language, generation)
        by_size = [
            (f"{name:20}", count / counts.sum(), f"{count:>9,}", inks.primary) for name, count in changes.items()
        ]
        return [
            [Segment(f" {'made by':20}  children", inks.muted)],
            *bar_rows(rows, width, inks),
            [],
            [Segment(" size, against the first parent's", inks.muted)],
            *bar_rows(by_size, width, inks),
        ]
