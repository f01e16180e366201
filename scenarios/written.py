"""The programs that people have put into a run: by `program.initial`, or in a fork."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import InputError
from ..engine.evaluation import Evaluator
from ..engine.kernels.arrays import Ints
from ..engine.language import Language
from ..engine.population import Population
from ..engine.written import checked_genome
from .formats.files import read_text, within
from .formats.program_files import parse_programs
from .schema.common import Settings


class Written(NamedTuple):
    """A scenario keeps their text, because a genome names a string, a vector or a long float by its place in a pool.

    Every copy of the scenario parses the same texts in the same order, which gives each literal the same place.
    """

    initial: str | None = None
    forked: tuple[str, ...] = ()
    """Those of the forks that led to a run, oldest first."""

    @staticmethod
    def named_in(settings: Settings) -> Written:
        with within("program.initial"):
            return Written(None if (path := settings.program.initial) is None else read_text(Path(path)))

    def entered(self, evaluator: Evaluator, settings: Settings) -> Population | None:
        """Enter their literals in a new language, and give the genomes for generation 0."""
        genomes = None
        if self.initial is not None:
            with within(f"program.initial: {settings.program.initial}"):
                programs = parse_programs(self.initial, evaluator.language)
                if len(programs) > settings.population:
                    raise InputError(
                        f"{len(programs):,} programs do not fit in a population of {settings.population:,}"
                    )
                genomes = genomes_of(programs, evaluator)
        parsed(self.forked, evaluator.language)
        return genomes


NOTHING_WRITTEN = Written()


def parsed(texts: Sequence[str], language: Language) -> list[Ints]:
    programs = []
    for number, text in enumerate(texts, 1):
        with within(f"program {number}"):
            programs.append(language.parse(text))
    return programs


def genomes_of(programs: Sequence[Ints], evaluator: Evaluator) -> Population:
    genomes = []
    for number, program in enumerate(programs, 1):
        with within(f"program {number}"):
            genomes.append(checked_genome(evaluator, program))
    return Population.of(genomes)
