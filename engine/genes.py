"""Users' variation operators, which see a genome as a list of genes, each a text."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from .context import Context
from .errors import InputError, TextError, excerpt
from .functions import Function, declared_parameters
from .generation import FIRST_OWN_ORIGIN
from .kernels.arrays import Ints
from .kernels.rng import key_from
from .language import Language
from .linear.language import Linear
from .population import Population
from .problems.decimals import decimal_near
from .push.instructions import CLOSE, DECIMAL, INPUT, OPEN, ROW_BITS, token
from .push.language import Push
from .push.literals import read_literal
from .push.plushy import Plushy
from .variation.operators import Children, Operator


class Genes:
    """The genes of one generation's parents and children. This class is for linear GP, where each is a line."""

    def __init__(self, language: Language, parents: Population, pooled: int) -> None:
        self.language, self._parents, self._pooled = language, parents, pooled
        self._texts: dict[int, str] = {}
        self._codes: dict[str, int] = {}

    def of(self, genome: Ints) -> list[str]:
        codes = genome.tolist()
        for code in set(codes).difference(self._texts):
            self._texts[code] = text = self._text(code)
            self._codes[text] = code
        return [self._texts[code] for code in codes]

    def codes(self, genes: list[str]) -> list[int]:
        for gene in genes:
            if gene not in self._codes:
                try:
                    self._codes[gene] = self._code(gene)
                except InputError as error:
                    raise InputError(
                        f"{excerpt(gene)}: {error.cause if isinstance(error, TextError) else error}"
                    ) from None
        return [self._codes[gene] for gene in genes]

    def random(self, rng: np.random.Generator, count: int) -> list[str]:
        genes: list[str] = []
        while len(genes) < count:
            codes = self.language.random(1, key_from(rng)).codes
            genes += self.of(self._without_brackets(codes)[: count - len(genes)])
        return genes

    def genome(self, codes: list[int], parent: Ints) -> Ints:
        return np.array(codes, np.int64) if codes else parent  # a program needs a line

    def is_oversize(self, genome: Ints) -> bool:
        assert isinstance(self.language, Linear | Push)
        return self.language.size(genome) > self.language.max_size

    def _without_brackets(self, codes: Ints) -> Ints:
        return codes

    def _text(self, code: int) -> str:
        return self.language.text(np.array([code]))

    def _code(self, gene: str) -> int:
        codes = self.language.parse(gene)
        if len(codes) != 1:
            raise InputError("this is more than one gene")
        if not self._may_hold(codes):
            raise InputError("this scenario's genomes cannot hold it")
        return int(codes[0])

    def _may_hold(self, codes: Ints) -> bool:
        return self.language.are_genomes(Population.of([codes]))


class _PushGenes(Genes):
    language: Push

    def _may_hold(self, codes: Ints) -> bool:
        return self.language.are_atoms(codes)

    def _code(self, gene: str) -> int:
        if match := re.fullmatch(r"in([1-9][0-9]{0,5})", gene):  # a fitted problem's genomes read its features
            if not self._may_hold(np.array([code := token(INPUT, int(match[1]) - 1)])):
                raise InputError("the problem has no such input")
            return code
        value, kind = (gene[:1] in '-0123456789"[' and read_literal(gene)) or (None, "")
        if kind == "float":
            return token(DECIMAL, decimal_near(value, 0))
        code = super()._code(gene)
        # Its token is a place in a pool, which would be another after a resume.
        is_pooled = isinstance(value, str | list) and value != []
        if is_pooled and code >> ROW_BITS >= self._pooled and code not in self._parents.codes:
            raise InputError("a string or a vector must be one of program.constants")
        return code


class _PlushyGenes(_PushGenes):
    """Instructions, literals and `close`."""

    language: Plushy

    def genome(self, codes: list[int], parent: Ints) -> Ints:
        return np.array(codes, np.int64)

    def is_oversize(self, genome: Ints) -> bool:
        return len(genome) > self.language.max_genes

    def _text(self, code: int) -> str:
        return "close" if code == CLOSE else self.language.word(code)

    def _code(self, gene: str) -> int:
        if gene in ("(", ")"):
            raise InputError('a Plushy genome has no brackets; "close" ends a block')
        return CLOSE if gene == "close" else super()._code(gene)


class _TreeGenes(_PushGenes):
    """The tokens inside a program's outer brackets. A child's brackets are mended, so that any order is a program."""

    def of(self, genome: Ints) -> list[str]:
        return super().of(genome[1:-1] if len(genome) and genome[0] == OPEN else genome)

    def genome(self, codes: list[int], parent: Ints) -> Ints:
        kept, depth = [], 0
        for code in codes:
            if code != CLOSE or depth:
                kept.append(code)
                depth += (code == OPEN) - (code == CLOSE)
        is_atom = len(parent) == len(kept) == 1 and not depth
        return np.array(kept if is_atom else [OPEN, *kept, *[CLOSE] * (depth + 1)], np.int64)

    def _without_brackets(self, codes: Ints) -> Ints:
        return np.extract((codes != OPEN) & (codes != CLOSE), codes)

    def _text(self, code: int) -> str:
        return self.language.word(code)

    def _code(self, gene: str) -> int:
        return OPEN if gene == "(" else CLOSE if gene == ")" else super()._code(gene)


def own_operator(function: Function, place: int, language: Language) -> Operator:
    """`place` is its number among a scenario's own operators."""
    parents = _parent_count(function)
    kind = _PlushyGenes if isinstance(language, Plushy) else _TreeGenes if isinstance(language, Push) else Genes
    pooled = len(language.literals) if isinstance(language, Push) else 0

    def vary(genomes: Population, rows: Ints, key: int, first_child: int, contexts: Iterable[Context] = ()) -> Children:
        genes, rng, told = kind(language, genomes, pooled), np.random.default_rng(key), iter(contexts)
        children, oversize = [], np.zeros(len(rows), np.bool_)
        for child, row in enumerate(rows[:, :parents].tolist()):
            if context := next(told, None):
                context = replace(context, genes_of=partial(genes.random, rng))
            given = function(*(genes.of(genomes[parent]) for parent in row), rng, context=context)
            genome = genes.genome(_checked(function, genes, given), genomes[row[0]])
            oversize[child] = genes.is_oversize(genome)
            children.append(genomes[row[0]] if oversize[child] else genome)
        return Population.of(children), oversize

    return Operator(FIRST_OWN_ORIGIN + place, parents, vary, function=function)


def _parent_count(function: Function) -> int:
    declared = [it for it in declared_parameters(function.call) if it.kind < it.VAR_POSITIONAL and it.name != "context"]
    names = [it.name for it in declared]
    count = names.index("rng") if "rng" in names else sum(it.default is it.empty for it in declared) - 1
    if count not in (1, 2):
        raise function.fault("must take (genome, rng), or two genomes and then rng")
    return count


def _checked(function: Function, genes: Genes, given: object) -> list[int]:
    listed = list(given) if isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim) else None
    if listed is None or not all(isinstance(gene, str) for gene in listed):
        found = given if listed is None else next(gene for gene in listed if not isinstance(gene, str))
        raise function.fault(f"must return one list of genes, each a text, and gave {excerpt(found)}")
    try:
        return genes.codes(list(map(str, listed)))
    except InputError as error:
        raise function.fault(f"gave the gene {error}") from None
