"""A program as people read it: modules, indented blocks, and names in place of tags."""

from collections.abc import Iterator
from typing import NamedTuple

from ..kernels.arrays import Ints
from .formulas import is_formula
from .instruction_set import InstructionSet
from .instructions import Instruction, Op
from .operands import operand_for
from .tags import REGISTERS, preferences, split_line
from .text import MAIN, number_in

_Line = tuple[Instruction, list[int]]
_NO_VECTOR = "no vector"
_STAGES = {Op.POWER: -2, Op.CENTRE: -1, Op.OFFSET: 1, Op.OUTPUT_POWER: 2}
"""These fit lines act before or after the run, wherever they stand."""


class Listed(NamedTuple):
    position: int
    instruction: Instruction
    depth: int
    effect: str
    """With {a}, {b} and {c} for the `names`."""
    names: dict[str, str]
    """`r3` is a register, and `~r3` the likeliest one, where the choice depends on which registers hold vectors."""
    note: str = ""

    @property
    def text(self) -> str:
        return self.effect.format_map(self.names) + (f"  # {self.note}" if self.note else "")


def listing(program: Ints, instructions: InstructionSet, preloaded: int = 0) -> list[Listed]:
    """Every line, module by module. The lines above the first ModuleDef come last, as they do when it runs.

    In a fitted formula, a register that still holds one of the `preloaded` inputs is named after it.
    """
    lines = [(instructions.instructions[number], tags) for number, tags in map(split_line, program.tolist())]
    heads = [position for position, (instruction, _) in enumerate(lines) if instruction.op == Op.MODULE]
    vectors = _may_hold_vectors(lines)

    def head_of(tag: int) -> int | None:
        return min(heads, key=lambda head: (lines[head][1][0] ^ tag).bit_count(), default=None)

    modules = {head: f"m{number}" for number, head in enumerate(heads, 1)} | {head_of(0): MAIN}
    run = [position for position, (instruction, _) in enumerate(lines) if not instruction.is_fit]
    first, outermost = (heads[0], 1) if heads else (0, 0)
    order = sorted((*range(first, len(lines)), *range(first)), key=lambda at: _STAGES.get(lines[at][0].op, 0))
    is_named = preloaded and instructions.is_fitted and is_formula(program, instructions)
    inputs = {f"r{register}": f"in{register % preloaded + 1}" for register in range(REGISTERS if is_named else 0)}
    listed: list[Listed] = []
    blocks: list[int] = []
    stray_closes: list[int] = []
    for position in order:
        instruction, tags = lines[position]
        effect, note = instruction.effect, ""
        names = {
            letter: modules[head_of(tag)] if kind == "M" else _register_name(tag, kind, vectors)
            for letter, kind, tag in zip("abc", instruction.tags, tags, strict=False)
        }
        if instruction.is_fit:
            depth = outermost + len(blocks) + 1 if instruction.op == Op.WEIGHT else 0
            listed.append(Listed(position, instruction, depth, effect, {"a": number_in(int(program[position]))}))
            continue
        if inputs:
            target = names.get(instruction.writes, "")
            if instruction.tags == "N" and target in inputs:
                note = f"it held {inputs[target]}"
            names = {
                letter: name if letter == instruction.writes else inputs.get(name, name)
                for letter, name in names.items()
            }
            inputs.pop(target, None)
        if instruction.op == Op.MODULE:
            listed.append(Listed(position, instruction, 0, "module {a}", {"a": modules[position]}))
            blocks = []
            continue
        if _NO_VECTOR in names.values() and not _is_opener(instruction):
            effect = f"no-op: {instruction.name} has no vector"
        elif instruction.op == Op.CLOSE and blocks:
            blocks, effect = blocks[:-1], "end"
        elif instruction.op == Op.CLOSE:
            stray_closes.append(position)
        if _is_opener(instruction) and position == run[-1] and first > run[0]:
            note = "the next lines run either way"
        listed.append(Listed(position, instruction, outermost + len(blocks), effect, names, note))
        if _is_opener(instruction):
            blocks.append(position)
    # With no ModuleDef, the search for a block's end wraps round to the top.
    for opener, close in zip(reversed(blocks), stray_closes, strict=False):
        if not heads and opener < run[-1]:
            place, back = order.index(opener), run[run.index(close) + 1]
            listed[place] = listed[place]._replace(note=f"else back to line {back + 1}")
    return listed


def readable_text(program: Ints, instructions: InstructionSet) -> str:
    """Text that a person can edit. It parses to a program that behaves the same, step for step, but has other tags."""
    lines = [(instructions.instructions[number], tags) for number, tags in map(split_line, program.tolist())]
    vectors, texts = _may_hold_vectors(lines), []
    for line in sorted(listing(program, instructions), key=lambda line: line.position):
        instruction, tags = lines[line.position]
        if instruction.is_fit or instruction.tags == "M":
            operands = [line.names["a"]]
        else:
            operands = [operand_for(tag, kind, vectors) for tag, kind in zip(tags, instruction.tags, strict=False)]
        texts.append("  " * line.depth + " ".join([instruction.name, *operands]))
    return "\n".join(texts)


def _is_opener(instruction: Instruction) -> bool:
    return Op.IF <= instruction.op <= Op.FOREACH


def _register_name(tag: int, kind: str, vectors: set[int]) -> str:
    ranked: list[int] = preferences()[:, tag].tolist()
    if kind != "V":
        return f"{'~' * (kind == 'N' and ranked[0] in vectors)}r{ranked[0]}"
    nearest = next((register for register in ranked if register in vectors), None)
    return _NO_VECTOR if nearest is None else f"{'~' * (len(vectors) > 1)}r{nearest}"


def _may_hold_vectors(lines: list[_Line]) -> set[int]:
    """The registers of any bank that MakeVector writes, and those to which a move can take a vector."""
    ranked = preferences()
    vectors = {int(ranked[0, tags[2]]) for instruction, tags in lines if instruction.op == Op.MAKE_VECTOR}
    moves = set(_moves(lines))
    while reached := {target for source, target in moves if source in vectors} - vectors:
        vectors |= reached
    return vectors


def _moves(lines: list[_Line]) -> Iterator[tuple[int, int]]:
    for instruction, tags in lines:
        if instruction.op in (Op.MOVE, Op.SWAP) and instruction.tags == "**":
            a, b = preferences()[0, tags[:2]].tolist()
            yield from [(a, b), (b, a)] if instruction.op == Op.SWAP else [(a, b)]
