"""How differently a generation's programs behave."""

import numpy as np

from ..arrays import Ints
from ..distinct import classes, hash_rows
from ..evaluation import Evaluator
from ..population import Population
from .basics import Figures

MOST_PHENOTYPE_CASES = 2500
"""Above the papers' 2,200. Larger problems are compared on their first cases."""
_CELLS_AT_ONCE = 2_000_000


def shannon(counts: Ints) -> float:
    """Shannon diversity in bits."""
    shares = counts / counts.sum()
    return float(-(shares * np.log2(shares)).sum()) + 0.0


def phenotype_figures(evaluator: Evaluator, programs: Population) -> tuple[Figures, int]:
    """A phenotype is a program's outputs on the training and validation cases. Also gives the evaluations made."""
    cases = evaluator.problem.all_cases[:MOST_PHENOTYPE_CASES]
    labels, firsts = classes(programs.hashes)
    hashes = []
    for rows in np.array_split(firsts, 1 + len(firsts) * len(cases) // _CELLS_AT_ONCE):
        outputs = evaluator.behaviours(programs, cases, rows)
        outputs[np.isnan(outputs)] = np.nan  # NaN has many bit patterns
        hashes.append(hash_rows(outputs))
    counts = np.bincount(classes(np.concatenate(hashes)[labels])[0])
    return {"phenotypic_diversity": shannon(counts), "unique_phenotypes": len(counts)}, len(programs) * len(cases)
