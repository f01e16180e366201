"""Items of the exec stack, and the stacks that running them could change."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import or_

from ....kernels.arrays import Ints
from ....problems.values import TYPES
from ....push.instructions import CLOSE, IN, INPUT, INPUT_ROWS, OPEN, ROW_BITS, ROW_MASK, SLOTS, TABLE, row_of
from ....push.language import Push
from ....push.operations import Instruction, Op, Stack
from ..expressions import FALSE, TRUE, Expression, constant
from ..operations import AND, EQUAL

TEXT, PRINTED, FIRST_SLOT = range(len(Stack), len(Stack) + 3)
PLACES = range(FIRST_SLOT + SLOTS)
"""All that was printed, the integers among it and each slot are kept as stacks of at most one item."""
VECTORS = range(Stack.VECTOR_INTEGER, len(Stack))


class Atom:
    """An instruction or an input."""

    def __init__(self, code: int, instruction: Instruction) -> None:
        self.code, self.instruction, self.op = code, instruction, instruction.op
        self.takes, self.gives = instruction.takes, instruction.gives
        self.subject = (self.takes or [Stack.INTEGER])[0] if instruction.subject is None else instruction.subject
        self.needs = {stack: self.takes.count(stack) for stack in self.takes}
        self.changes = mask_of(self._places())

    def _places(self) -> Iterable[int]:
        if self.op is Op.OUTPUT:
            return [FIRST_SLOT + self.instruction.slot]
        if self.op in (Op.EMPTY_VECTOR, Op.VECTOR_INPUT):
            return VECTORS
        subject = [self.subject] * (self.op in (Op.FLUSH, Op.DUP_ITEMS, Op.EXEC_WHILE, Op.EXEC_DO_WHILE))
        return [*self.takes, *self.gives, *subject, *[TEXT, PRINTED] * ("print" in self.instruction.types)]


class Block:
    """A list of items."""

    def __init__(self, *items: Item) -> None:
        blocks = [it for it in items if isinstance(it, Block)]
        self.items = items
        self.points: int = 1 + len(items) + sum(it.points - 1 for it in blocks)
        self.depth: int = max((it.depth + 1 for it in blocks), default=int(bool(items)))
        self.changes: int = reduce(or_, map(changes_of, items), 0)


type Item = Atom | Block | Expression
"""An expression is a literal, or a value that a loop wrote into its code."""


def mask_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def stack_of(kind: str) -> int:
    return TYPES.index(kind)


def changes_of(item: Item) -> int:
    return 1 << stack_of(item.kind) if isinstance(item, Expression) else item.changes


@cache
def atom(code: int, input_type: str = "") -> Atom:
    return Atom(code, TABLE[INPUT_ROWS[input_type] if input_type else row_of(code)])


def item_of(program: Ints, push: Push) -> Item:
    lists: list[list[Item]] = [[]]
    for code in program.tolist():
        if code == OPEN:
            lists.append([])
        elif code == CLOSE:
            finished = Block(*lists.pop())
            lists[-1].append(finished)
        elif literal := push.literals.value(code):
            lists[-1].append(constant(*literal))
        else:
            is_input = code & ROW_MASK in (IN, INPUT)
            lists[-1].append(atom(code, push.input_types[code >> ROW_BITS]) if is_input else atom(code))
    return lists[0][0]


def are_equal(a: Item, b: Item) -> Expression:
    if isinstance(a, Block) and isinstance(b, Block) and a is not b and len(a.items) == len(b.items):
        return reduce(AND, map(are_equal, a.items, b.items, strict=True), TRUE)
    if isinstance(a, Expression) and isinstance(b, Expression) and a.kind == b.kind:
        return EQUAL(a, b)
    return constant(a.code == b.code) if isinstance(a, Atom) and isinstance(b, Atom) else TRUE if a is b else FALSE
