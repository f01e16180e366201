"""What the start screen's three lists hold. It must not import the engine."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from textual.content import Content

from ...scenarios import library
from ...scenarios.records.places import RecentRun, recent_runs, recent_studies
from ..preferences import finished_lessons
from ..text import printable, single_line
from ..widgets.options import Item, Shelf
from ..workspace import Workspace

_WIDE = 130
_STUDIES = "studies"
_RECENT_HELP = (
    "Every run is recorded as it goes. Open one to look back or to go on. One that you only looked at, at generation "
    "0, is not kept. The studies under the current folder are here too."
)


class LessonShelf(Shelf):
    def __init__(self) -> None:
        super().__init__("Lessons", "Guided tours of one idea each, on a live run. Each takes a few minutes.")
        self._finished: list[str] | None = None

    def restock(self) -> None:
        """The cursor goes to the next that is still to do, after the one that was finished last."""
        if (finished := finished_lessons()) != self._finished:
            self._finished, lessons = finished, library.entries("lessons")
            self.fill([_lesson_item(it, it.name in finished) for it in lessons])
            last = next((at for at, it in enumerate(lessons) if it.name in finished[-1:]), -1)
            left = (at for at, it in enumerate(lessons) if it.name not in finished)
            self.highlighted = min(left, key=lambda at: at < last, default=0)


class ScenarioShelf(Shelf):
    """Each suite is one line until it is unfolded, so that it hides nothing else."""

    def __init__(self) -> None:
        super().__init__("Scenarios", "Experiments and benchmarks, ready to run. Press s to change one first.")
        self._entries = library.entries("scenarios")
        self._entries += [replace(entry, suite=_STUDIES) for entry in library.entries("studies")]
        self._unfolded: set[str] = set()

    def restock(self) -> None:
        items, wide = [], self.app.size.width >= _WIDE
        for suite in (_STUDIES, *library.groups(), None):
            entries = [entry for entry in self._entries if entry.suite == suite]
            if suite:
                items.append(_suite_item(suite, len(entries), suite in self._unfolded))
            if suite is None or suite in self._unfolded:
                names = [f"   {it.name.removeprefix(f'{suite}-')}" if suite else f" {it.name}" for it in entries]
                width = max(map(len, names)) + 2
                for entry, name in zip(entries, names, strict=True):
                    items.append(_item(entry, (name.ljust(width * wide), "bold"), entry.title * wide))
        self.fill(items, stay=True)

    def fold_or_unfold(self, item: Item) -> bool:
        """Whether the item is a suite's."""
        if is_suite := isinstance(item.source, str) and item.source.endswith("/"):
            self._unfolded ^= {str(item.source).removesuffix("/")}
            self.restock()
        return is_suite


class RecentShelf(Shelf):
    def __init__(self) -> None:
        super().__init__("Recent runs", _RECENT_HELP)

    def current_items(self, workspace: Workspace) -> list[Item]:
        """A record tells of its last checkpoint, so a run that is open here speaks for itself."""
        runs = {run.folder: run for run in recent_runs()}
        for session in workspace.sessions:
            if session.frame and not session.closing and (latest := session.run.latest) and session.run.out:
                folder, generation = session.run.out.absolute(), latest.generation
                if session.untouched and session is not workspace.current:
                    runs.pop(folder, None)
                elif folder in runs:
                    verdict = session.verdict if generation.solution else None
                    runs[folder] = replace(
                        runs[folder], generation=generation.number, verdict=verdict, finished=session.run.finished
                    )
        wide, studies = self.app.size.width >= _WIDE, dict.fromkeys(it.folder for it in workspace.studies[-1:])
        dated = [(run.when, _recent_item(run, wide)) for run in runs.values()]
        dated += [
            (when, self._study_item(workspace, folder, when, wide))
            for folder, when in recent_studies()
            if folder not in studies
        ]
        items = [item for _, item in sorted(dated, key=lambda it: it[0], reverse=True)]
        return [*(self._study_item(workspace, folder, datetime.now(), wide) for folder in studies), *items]

    def _study_item(self, workspace: Workspace, folder: Path, when: datetime, wide: bool) -> Item:
        name, state = single_line(folder.name), "study"
        for session in workspace.studies[-1:]:
            if session.folder == folder:
                state = f"{'▶ ' * session.playing}study, {session.progress_in_words()}"
        line = Content.assemble(_date(when, wide), (f"{state} · ", "bold"), name)
        return Item(folder, line, name, printable(f"A study. Open it to see how it stands, or to go on.\n{folder}"))


def _item(entry: library.Entry, *line: str | tuple[str, str]) -> Item:
    return Item(entry.name, Content.assemble(*line), entry.title, entry.description)


def _lesson_item(entry: library.Entry, is_finished: bool) -> Item:
    return _item(entry, (f" {entry.name.partition('-')[0]} ", "bold"), entry.title, (" ✓" * is_finished, "bold"))


def _suite_item(suite: str, count: int, unfolded: bool) -> Item:
    size, title, about = f"{count} problems", library.groups().get(suite), "from the literature, ready to run"
    if title is None:
        size, title, about = f"{count} studies", "Many runs, compared", "that run several conditions, each many times"
    line = Content.assemble((f" {'▾' if unfolded else '▸'} {suite.upper()}", "bold"), f" · {size}")
    return Item(f"{suite}/", line, title, f"{size} {about}. Enter {'hides' if unfolded else 'shows'} them.")


def _date(when: datetime, wide: bool) -> tuple[str, str]:
    detail = " %Y" if when.year != datetime.now().year else " %H:%M" * wide
    return f" {when:%d %b{detail}} ", "$text-muted"


def _recent_item(run: RecentRun, wide: bool) -> Item:
    title = single_line(run.title)
    mark, state = ("■", "Finished") if run.finished else ("‖", "Unfinished")
    if run.verdict:
        mark, state = f"{run.verdict.label} ·", f"{run.verdict.brief.capitalize()}. {state}"
    line = Content.assemble(
        _date(run.when, wide), (f"{mark} ", "bold"), f"gen {run.generation:,} · {title} · seed {run.seed}"
    )
    about = f"{state} at generation {run.generation:,}, seed {run.seed}, {run.when:%d %b %Y %H:%M}.\n{run.folder}"
    return Item(run.folder, line, title, printable(about))
