"""The linear machine with expressions in its registers, on one input's path."""

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain
from typing import Any, NamedTuple

from ...kernels.arrays import Ints
from ...linear.instructions import FIXED, GLOBAL, INPUT, MAX_CALLS, OUTPUT, SUBMISSION, Instruction, Op
from ...linear.language import Linear
from ...linear.tags import REGISTERS, preferences, split_line
from . import linear_operations as do
from .expressions import Expression, constant
from .linear_operations import ZERO, Vector
from .operations import EQUAL, NOT
from .paths import Trail


class Line(NamedTuple):
    instruction: Instruction
    tags: list[int]
    preferred: list[list[int]]
    """For each tag, the registers from nearest to farthest."""


class Code:
    """A program, turned to start at its first ModuleDef, as in `linear.structure`."""

    def __init__(self, language: Linear, program: Ints) -> None:
        named, split = language.instructions.instructions, map(split_line, program.tolist())
        lines = [Line(named[number], tags, preferences()[:, tags].T.tolist()) for number, tags in split]
        heads = [place for place, line in enumerate(lines) if line.instruction.op == Op.MODULE]
        turn = heads[0] if heads else 0
        self.lines = lines[turn:] + lines[:turn]
        self.language = language
        self.whole = do.truncation(int(language.rules.integer_bound))
        self._heads = [head - turn for head in heads]
        self._last_line: int = len(lines) - 1 - turn

    def body(self, tag: int) -> tuple[int, int]:
        bodies = zip((head + 1 for head in self._heads), [*self._heads[1:], len(self.lines)], strict=False)
        return min(
            bodies, key=lambda it: (tag ^ self.lines[it[0] - 1].tags[0]).bit_count(), default=(0, len(self.lines))
        )

    def exit(self, opener: int, end: int) -> int:
        if opener == self._last_line:
            return opener + 1
        depth = 1
        for place in chain(range(opener + 1, end), range(0 if self._heads else opener)):
            op = self.lines[place].instruction.op
            if not (depth := depth + (Op.IF <= op <= Op.FOREACH) - (op == Op.CLOSE)):
                return place + 1
        return end


class Block(NamedTuple):
    opener: int
    is_loop: bool
    passes: int


class Activation(NamedTuple):
    """Where a caller waits."""

    cursor: int
    end: int
    blocks: tuple[Block, ...]
    registers: tuple[Any, ...]
    """Those that a Call set aside. A Routine sets none aside."""


@dataclass
class Machine:
    code: Code
    trail: Trail
    registers: list[Any]
    """Each holds an Expression or a Vector, or else None if it is unset."""
    cursor: int
    end: int
    blocks: tuple[Block, ...] = ()
    passes: int = 0
    callers: tuple[Activation, ...] = ()
    calls: int = 1
    steps: int = 0
    items: list[tuple[Expression, int]] = field(default_factory=list)
    """What a list or a fitted program has submitted, each with its line's last tag."""

    @staticmethod
    def starting(code: Code, trail: Trail, inputs: list[Expression]) -> Machine:
        rules, constants = code.language.rules, code.language.instructions.fixed_values.tolist()
        registers: list[Any] = [None if OUTPUT <= at < INPUT or at == SUBMISSION else ZERO for at in range(FIXED)]
        registers[: rules.filled] = [inputs[at % rules.preloaded] for at in range(rules.filled)]
        return Machine(code, trail, [*registers, *inputs, *map(do.number, constants)], *code.body(0))

    def copy(self) -> Machine:
        return replace(self, registers=list(self.registers), items=list(self.items))

    def goes_on(self) -> bool:
        """Whether there is a next line to run. Ending a block or an activation on the way costs no step."""
        while self.calls and self.cursor >= self.end:
            self._close() if self.blocks else self._unwind()
        return bool(self.calls) and self.steps < self.code.language.step_limit

    def step(self) -> None:
        line, passes = self.code.lines[self.cursor], self.passes
        op, selected = line.instruction.op, self.selected(line)
        self.cursor, self.passes, self.steps = self.cursor + 1, 0, self.steps + 1
        if op >= Op.CLOSE:
            self._jump(op, line.tags[0])
        elif op < Op.IF:
            if selected is not None:
                self._apply(line, *selected)
        elif selected is not None and self._enters(op, passes, *selected[:2]):
            self.blocks += (Block(self.cursor - 1, op >= Op.WHILE, passes),)
        else:
            self.cursor = self.code.exit(self.cursor - 1, self.end)

    def selected(self, line: Line) -> list[int] | None:
        """The registers of its three tags, or None if one has no candidate."""
        chosen = []
        for kind, order in zip(line.instruction.tags.ljust(3), line.preferred, strict=True):
            fitting = (at for at in order if kind not in "NV" or isinstance(self.registers[at], tuple) == (kind == "V"))
            if (register := next(fitting, None)) is None:
                return None
            chosen.append(register)
        return chosen

    def _enters(self, op: Op, passes: int, a: int, b: int) -> bool:
        registers = self.registers
        if op == Op.FOREACH:
            if has_more := passes < len(registers[b]):
                registers[a] = registers[b][passes]
            return has_more
        if isinstance(registers[a], tuple) or self.trail.decide(do.is_true(registers[a])) == (op == Op.IF_NOT):
            return False
        if op == Op.COUNTDOWN:
            registers[a] = do.FROM_NUMBERS[Op.DEC](registers[a])
        return True

    def _jump(self, op: Op, tag: int) -> None:
        if op == Op.CLOSE and self.blocks:
            self._close()
        elif op == Op.BREAK and self.blocks:
            self.cursor, self.blocks = self.code.exit(self.blocks[-1].opener, self.end), self.blocks[:-1]
        elif op == Op.ROUTINE or (op == Op.CALL and self.calls < MAX_CALLS):
            saved = tuple(self.registers[:GLOBAL]) if op == Op.CALL else ()
            self.callers += (Activation(self.cursor, self.end, self.blocks, saved),)
            (self.cursor, self.end), self.blocks = self.code.body(tag), ()
            if saved:
                self.registers[:GLOBAL] = [ZERO] * REGISTERS + [None] * REGISTERS + [*saved[:REGISTERS]]
                self.calls += 1
        elif op == Op.RETURN:
            self._unwind()

    def _close(self) -> None:
        block, self.blocks = self.blocks[-1], self.blocks[:-1]
        self.cursor, self.passes = (block.opener, block.passes + 1) if block.is_loop else (self.cursor, 0)

    def _unwind(self) -> None:
        if not self.callers:
            self.calls = 0
            return
        (self.cursor, self.end, self.blocks, saved), self.callers = self.callers[-1], self.callers[:-1]
        if saved:
            outputs = zip(self.registers[OUTPUT:INPUT], saved, strict=False)
            self.registers[:GLOBAL] = [*(old if new is None else new for new, old in outputs), *saved[OUTPUT:]]
            self.calls -= 1

    def _apply(self, line: Line, a: int, b: int, c: int) -> None:
        instruction, registers = line.instruction, self.registers
        op, first, second, third = instruction.op, registers[a], registers[b], registers[c]
        target = instruction.target + {"a": a, "b": b, "c": c, "": 0}[instruction.writes]
        if op == Op.MOVE:
            registers[target] = registers[instruction.source + a * (instruction.source < FIXED)]
        elif op == Op.SWAP:
            registers[a], registers[b] = second, first
        elif op == Op.SUBMIT_ITEM:
            self.items.append((first, line.tags[2]))
        elif op in do.FROM_NUMBERS:
            registers[target] = do.FROM_NUMBERS[op](*(first, second)[: instruction.tags.count("N")])
        elif op == Op.DIV:
            self._write_if(target, *do.quotient(first, second))
        elif op == Op.MOD:
            self._write_if(target, *do.remainder(first, second, self.code.whole))
        elif op == Op.GET:
            self._write_if(target, *do.element(first, self.code.whole(second)))
        elif op in (Op.SAME, Op.DIFFERENT):
            registers[target] = do.are_same(first, second) if op == Op.SAME else NOT(do.are_same(first, second))
        elif op in (Op.IS_NUMBER, Op.IS_VECTOR):
            registers[target] = constant(int(isinstance(first, tuple) == (op == Op.IS_VECTOR)))
        elif op == Op.MAKE_VECTOR:
            registers[target] = tuple(it for it in registers[min(a, b) : b + 1] if not isinstance(it, tuple))
        elif op not in (Op.FRONT, Op.BACK, Op.POP):
            registers[target] = self._from_vector(op, first, second, third)
        elif first:
            registers[a] = first[:-1] if op == Op.POP else first
            registers[target] = first[0 if op == Op.FRONT else -1]

    def _write_if(self, target: int, acts: Expression, value: Expression) -> None:
        """Only a register's type needs to be known at once."""
        if not isinstance(old := self.registers[target], tuple):
            self.registers[target] = do.choose(acts, value, old)
        elif self.trail.decide(acts):
            self.registers[target] = value

    def _from_vector(self, op: Op, vector: Vector, b: Expression, c: Expression) -> Expression | Vector:
        whole = self.code.whole
        match op:
            case Op.LENGTH:
                return constant(len(vector))
            case Op.INDEX_OF:
                return do.index_of(vector, b)
            case Op.OCCURRENCES:
                return reduce(do.add, (EQUAL(it, b) for it in vector), ZERO)
            case Op.SET:
                return do.with_element(vector, whole(b), c)
            case Op.APPEND:
                return (*vector, b)
            case Op.REMOVE:
                is_inside = self.trail.decide(do.is_inside(vector, whole(b)))
                return do.without_element(vector, whole(b)) if is_inside else vector
            case Op.REPLACE_ALL:
                return tuple(do.choose(EQUAL(it, b), c, it) for it in vector)
            case Op.REVERSE:
                return vector[::-1]
            case Op.SWAP_IF_LESS:
                return do.swapped_if_less(vector, whole(b), whole(c))
        raise NotImplementedError(f"the linear tracer does not know {op.name}")
