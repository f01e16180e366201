"""PSB1's problems whose inputs are numbers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .. import integers, papers
from ..answers import lines, printed_float, rounded
from ..draws import CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Sets, Stratum, singly

_PLAIN = papers.RECIPES | integers.RECIPES


def digits(number: int) -> str:
    first, *others = list(str(abs(number)))
    return lines([*reversed(others), "-" * (number < 0) + first])


def wallis_product(terms: int) -> float:
    product = 1.0
    for term in range(1, terms + 1):
        product *= (term // 2 * 2 + 2) / ((term + 1) // 2 * 2 + 1)
    return rounded(product, 5)


def _of_any_length(rng: CaseRng) -> Inputs:
    length = rng.between(1, 10)
    return (rng.between(10 ** (length - 1), 10**length - 1) * rng.choice((1, -1)),)


def _wallis_split(rng: CaseRng) -> Sets:
    cases = rng.shuffled(singly(*range(13, 198)))
    return cases[:135], cases[135:]


def _printed(name: str, text: Callable[[Any], str], error: tuple[Term, ...] | str) -> Recipe:
    """A plain problem, with its answer printed."""
    plain = _PLAIN[name]
    return Recipe(lambda *inputs: text(plain.answer(*inputs)), "printed", error, plain.fixed, plain.drawn)


RECIPES = {
    "collatz-numbers": replace(
        _PLAIN["collatz-numbers"],
        error=(Term("abs"),),
        drawn=[Stratum(184, 2000, lambda rng: rng.several(1, 11, 9998))],
        distinct=False,
    ),
    "digits": Recipe(
        digits,
        "printed",
        (Term("lev"),),
        singly(-9495969798, -20008000, -777777, -9876, -482, -97, -20)
        + singly(0, 19, 620, 24068, 512000, 8313227, 30000000, 9998887776),
        [Stratum(85, 1000, _of_any_length)],
    ),
    "even-squares": _printed("even-squares", lines, "even-squares"),
    "for-loop-index": _printed("for-loop-index", lines, (Term("lev"),)),
    "grade": _printed("grade", "Student has a {} grade.".format, "grade"),
    "median": _printed("median", str, (Term("match"),)),
    "number-io": Recipe(
        lambda real, whole: printed_float(real + whole),
        "printed",
        "number-io",
        drawn=[Stratum(25, 1000, lambda rng: (rng.real(-100, 100), rng.between(-100, 100)))],
        types=("float", "integer"),
    ),
    "small-or-large": Recipe(
        lambda number: "small" if number < 1000 else "large" if number >= 2000 else "",
        "printed",
        (Term("lev"),),
        singly(-10_000, 0, 10_000, *(bound + step for bound in (1000, 2000) for step in (-20, *range(-5, 5), 20))),
        [Stratum(73, 920, lambda rng: rng.several(1, -10_000, 10_000))],
        dealt=lambda _: ((), singly(*range(980, 1020), *range(1980, 2020))),
    ),
    "smallest": _printed("smallest", str, (Term("match"),)),
    "sum-of-squares": Recipe(
        integers.sum_of_squares,
        "integer",
        (Term("abs", missing=1e9),),
        _PLAIN["sum-of-squares"].fixed,
        [Stratum(44, 0, lambda rng: rng.several(1, 6, 99))],
        dealt=lambda _: ((), singly(*range(1, 101))),
    ),
    "wallis-pi": Recipe(
        wallis_product, "float", "wallis-pi", singly(*range(1, 13), 198, 199, 200), dealt=_wallis_split
    ),
}
