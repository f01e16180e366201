"""A report, and the folder that it is written to."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ...engine.errors import InputError, excerpt
from ..arguments import PathName, as_path, shell_word
from ..formats.files import read_text, replacing, write_text
from ..formats.held import refuse_if_held
from ..formats.tables import as_text, csv_text
from . import further
from .groups import Validation, are_fitted, experiments, labelled
from .paper import PaperTable
from .parts import Picture, ReportSection
from .run_tables import is_specialist_study
from .sources import Dataset, read_dataset

PAGE = "report.html"
_OWN_FILES = ".report-files"


@dataclass(frozen=True, eq=False)
class Report:
    source: Dataset
    chapters: dict[str, list[ReportSection]]
    """Each experiment's sections."""
    warnings: list[str]

    @property
    def verdict(self) -> str | None:
        """Whether the solutions generalise. Noisy data has none to speak of."""
        runs = self.source.runs
        if is_specialist_study(runs) or (are_fitted(runs) and not runs["solved"].any()):
            return None
        return Validation.of(runs).verdict

    @property
    def headlines(self) -> list[str]:
        """What a person must read before any table."""
        return [*filter(None, [self.verdict]), *(f"Warning: {warning}" for warning in self.warnings)]

    def tables(self) -> dict[str, pd.DataFrame]:
        """By the names of their files, with the rows of all the experiments."""
        parts: dict[str, list[pd.DataFrame]] = {}
        for listing in (each for sections in self.chapters.values() for one in sections for each in one.listings):
            if len(listing.rows.columns):
                parts.setdefault(listing.name, []).append(listing.rows)
        return {name: pd.concat([t for t in each if len(t)] or each, ignore_index=True) for name, each in parts.items()}

    def paper_tables(self) -> dict[str, PaperTable]:
        """The tables of problems by conditions, by the names of their files."""
        tables = {prefix + it.name: it for prefix, section in self._sections() for it in section.paper_tables}
        return {name: replace(table, name=name) for name, table in tables.items()}

    def pictures(self) -> dict[str, Picture]:
        """By the names of their files. None is drawn until its `svg` or `pdf` is asked for."""
        return {prefix + it.name: it for prefix, section in self._sections() for it in section.pictures if it}

    def write(self, out: PathName, figures: bool = True, progress: Callable[[int, int], None] | None = None) -> Path:
        """Replace an earlier report in `out`, and nothing else. Returns the page.

        `progress` is told each figure's number, and how many there are.
        """
        out, files = as_path("out", out), dict(self._files(figures, progress))
        earlier = set(read_text(out / _OWN_FILES).split()) if (out / _OWN_FILES).exists() else set()
        for name in files:
            if name not in earlier and (out / name).exists():
                raise InputError(f"{out / name}: a report would overwrite this file; choose another folder with --out")
        for name in earlier & files.keys():
            refuse_if_held(out / name)
        out.mkdir(parents=True, exist_ok=True)
        for stale in earlier - set(files):
            if re.fullmatch(r"[\w.-]+\.(csv|svg|pdf|tex|md)", stale):
                (out / stale).unlink(missing_ok=True)
        write_text(out / _OWN_FILES, "\n".join(files) + "\n")
        for name, contents in files.items():
            with replacing(out / name) as file:
                file.write(contents.encode() if isinstance(contents, str) else contents)
        return out / PAGE

    def _files(self, figures: bool, progress: Callable[[int, int], None] | None) -> Iterator[tuple[str, str | bytes]]:
        from .page import page

        for name, table in self.tables().items():
            safe = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
            yield f"{name}.csv", safe.to_csv(index=False, float_format="%.15g", lineterminator="\n")
        if self.source.merged:
            yield "runs.csv", csv_text(self.source.merged)
        for name, paper_table in self.paper_tables().items():
            yield f"{name}.tex", paper_table.latex()
            yield f"{name}.md", paper_table.markdown()
        pictures = self.pictures() if figures else {}
        for number, (name, picture) in enumerate(pictures.items(), 1):
            if progress:
                progress(number, len(pictures))
            yield f"{name}.svg", picture.svg
            yield f"{name}.pdf", picture.pdf
        yield PAGE, page(self.source, self.headlines, self.chapters, self.paper_tables(), figures)

    def _sections(self) -> Iterator[tuple[str, ReportSection]]:
        """Each with what the names of its experiment's files start with."""
        for number, (experiment, sections) in enumerate(self.chapters.items(), 1):
            prefix = f"{number}-{re.sub('[^a-z0-9]+', '-', experiment.lower())[:40]}-" if len(self.chapters) > 1 else ""
            yield from ((prefix, section) for section in sections)


def make_report(
    paths: PathName | Iterable[PathName],
    control: str | None = None,
    reference: PathName | None = None,
    by: str | Iterable[str] = (),
    labels: str | Iterable[str] = (),
) -> Report:
    """From study folders, a folder of shards, or tables of runs. `reference` is another such source to compare with.

    `by` names columns whose values split each condition. Each of `labels` is OLD=NEW, and renames one in figures.
    """
    given = [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else list(paths)
    if not given:
        raise InputError("a report needs a study folder or a table of runs")
    names = [by] if isinstance(by, str) or not isinstance(by, Iterable) else list(by)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"by: should be the names of columns, not {excerpt(by)}")
    source = read_dataset([as_path("source", path) for path in given]).split_by(names)
    warnings = [
        f"{further.pooling(source.runs, column)} To split them, add --by {shell_word(further.heading(column))}"
        for column in source.settings
    ]
    warnings += further.slips(source.runs)
    other = None if reference is None else read_dataset([as_path("reference", reference)])
    if other:
        try:
            other = other.split_by(names)
        except InputError:  # a reference that lacks one of the columns is not split
            other = other.split_by([])
        warnings += [f"In {other.title}, {further.pooling(other.runs, column)}" for column in other.settings]
    renamings = [labels] if isinstance(labels, str) else list(labels)
    return Report(source, _chapters(source, control, other, renamings), warnings)


def _chapters(
    source: Dataset, control: str | None, other: Dataset | None, renamings: list[str]
) -> dict[str, list[ReportSection]]:
    """Each experiment's sections. SciPy and Matplotlib take a second to load, so bad input is refused first."""
    from . import cumulative, fits, histories, measures, own_measures, reference, success

    if is_specialist_study(source.runs):
        from .specialists import specialists

        if other or control:
            raise InputError("--against and --control are for studies of runs, and this is a specialist study")
        if renamings:
            raise InputError("--label is for studies of runs, and this is a specialist study")
        return {str(split): specialists(runs) for split, runs in source.runs.groupby("split", sort=False)}
    theirs = {} if other is None or is_specialist_study(other.runs) else experiments(other.runs)
    chapters, matched = {}, False
    for experiment, panels in labelled(experiments(source.runs, control), renamings).items():
        compared = reference.against(panels, theirs, other.title, source.cheapest) if other else None
        matched |= compared is not None
        counted = fits.with_solutions(panels)
        successes = (success.generalisation(counted), success.success(counted)) if counted else ()
        by_cost = cumulative.cumulative(counted) if counted else None
        counts = fits.fits(panels), *successes, compared, by_cost, success.phases(panels)
        ranked = measures.effort(panels, source.cheapest), measures.diversity(panels), measures.endings(panels)
        own = own_measures.own_measures(panels, source.measures)
        chapters[experiment] = list(filter(None, (*counts, *ranked, histories.histories(panels), own)))
    if other and not matched:
        raise InputError(f"--against {other.title}: none of its experiments, problems and conditions matches ours")
    return chapters
