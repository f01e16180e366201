"""From a program back to a genome: the reverse of writing a fit, and of translating Plushy."""

import re
from collections import deque
from typing import Any

import numpy as np

from ..errors import InputError
from ..fitting.features import Feature
from ..kernels.arrays import Ints
from ..problems.decimals import decimal_near
from .formulas import Formulas
from .instructions import CLOSE, DECIMAL, INPUT, INTEGER, OPEN, ROW_BITS, ROW_MASK, ROWS, TABLE, row_of, token

_LETTERS = {
    token(ROWS[name]): letter
    for letter, name in {
        **{"s": "float_swap", "*": "float_mult", "+": "float_add", "y": "float_yankdup", "t": "float_times10"},
        **{">": "float_gt", "<": "float_lt", "x": "float_max"},
        **{"B": "integer_fromboolean", "M": "integer_mult", "X": "integer_max"},
    }.items()
}
_SUM = r"(d\*)?(s(d\*)?\+)*d\+"
_FITS = {"float": rf"{_SUM}(nt)?$", "boolean": rf"{_SUM}d>$", "label": r"dn(d(nyd\*\+)*nyny<xBnMX)+$"}
"""What `Formulas` appends, by the kind of output. `d` is a decimal and `n` an integer."""
_AS_A_TERM = {"boolean": "float_fromboolean", "label": "float_frominteger"}


def _elements(program: Ints) -> list[int]:
    codes: list[int] = (program[1:-1] if program[0] == OPEN else program).tolist()
    return codes


def without_fit(program: Ints, formulas: Formulas, features: list[Feature], types: tuple[str, ...], kind: str) -> Ints:
    """It reads features in place of raw inputs. It leaves the terms of its fit, or else its output as one term."""
    codes, body, at = _elements(program), list[int](), 0
    written = [part.tolist() for part in np.split(formulas.features, formulas.feature_offsets[1:-1])]
    while at < len(codes):
        if codes[at] & ROW_MASK != INPUT:
            body.append(codes[at])
        elif found := [place for place, own in enumerate(written) if codes[at : at + len(own)] == own]:
            body.append(token(INPUT, found[0]))
            at += len(written[found[0]]) - 1
        else:
            body += _raw_input(features[codes[at] >> ROW_BITS], types[codes[at] >> ROW_BITS])
        at += 1
    letters = "".join({DECIMAL: "d", INTEGER: "n"}.get(code & ROW_MASK) or _LETTERS.get(code, ".") for code in body)
    if fit := re.search(_FITS[kind], letters):
        del body[fit.start() :]
    elif kind in _AS_A_TERM:
        body.append(token(ROWS[_AS_A_TERM[kind]]))
    return np.array([OPEN, *body, CLOSE], np.int64)


def _raw_input(feature: Feature, kind: str) -> list[int]:
    """Code that gets an input back from its feature."""
    if kind == "string":
        name = f"in{feature.input + 1}"
        raise InputError(f'a genome reads {name} only as `{name} "CATEGORY" string_eq float_fromboolean`')
    code = [token(INPUT, feature.input)]
    if kind != "float":
        return [*code, token(ROWS[f"{kind}_fromfloat"])]
    if feature.centre:
        code += [token(DECIMAL, decimal_near(feature.centre, 0)), token(ROWS["float_add"])]
    return code + [token(INTEGER, -feature.power), token(ROWS["float_times10"])] * bool(feature.power)


def plushy_genes(program: Ints) -> Ints:
    """An atom that an instruction takes becomes a block, and a list that none takes is flattened."""
    lists: list[list[Any]] = [[]]
    for code in _elements(program):
        if code == OPEN:
            lists.append([])
        else:
            item = lists.pop() if code == CLOSE else code
            lists[-1].append(item)
    genes, blocks = list[int](), [deque(lists[0])]
    while blocks:
        if not (rest := blocks[-1]):
            genes.append(CLOSE)
            blocks.pop()
        elif isinstance(item := rest.popleft(), list):
            rest.extendleft(reversed(item))
        # With too few items left in the whole program an instruction does nothing, but empty blocks would feed it.
        elif (count := TABLE[row_of(item)].blocks) <= len(rest) or len(blocks) > 1:
            genes.append(item)
            taken: list[Any] = [rest.popleft() if rest else [] for _ in range(count)]
            blocks += [deque(it if isinstance(it, list) else [it]) for it in reversed(taken)]
    while genes and genes[-1] == CLOSE:
        genes.pop()
    return np.array(genes, np.int64)


def plushy_points(genes: Ints) -> int:
    """The size of the program that the genes stand for."""
    return 1 + sum(1 + TABLE[row_of(gene)].blocks for gene in genes.tolist() if gene != CLOSE)
