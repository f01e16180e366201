"""Push's stacks with expressions on them, and what one step does to those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ....problems.values import LONGEST, TYPES
from ....push.heap import MOST_ON_A_STACK
from ....push.instructions import MAX_DEPTH, ROW_BITS, ROWS, token
from ....push.literals import Literals, spelled
from ....push.operations import Op, Question, Stack
from ....push.text import word
from ..expressions import Bounds, Expression, constant
from ..operations import ADD, CHOICE, LENGTH, LESS, NOT, SUBTRACT
from ..paths import Declined
from . import scalars, sequences
from .code import FIRST_SLOT, PRINTED, TEXT, VECTORS, Atom, Block, Item, are_equal, atom, stack_of
from .scalars import ONE, ZERO, converted
from .sequences import DROP, ELEMENT, JOIN, LIST, is_longer, text_of

RESULTS, CONDITIONS = scalars.RESULTS | sequences.RESULTS, scalars.CONDITIONS | sequences.CONDITIONS
_ORDERS = {
    **dict.fromkeys((Op.POP, Op.EXEC_POP, Op.NONE), ()),
    **dict.fromkeys((Op.DUP, Op.EXEC_DUP), (0, 0)),
    **dict.fromkeys((Op.SWAP, Op.EXEC_SWAP), (0, 1)),
    **dict.fromkeys((Op.ROT, Op.EXEC_ROT), (1, 0, 2)),
    Op.EXEC_K: (0,),
}
"""What is left of the items taken, deepest first. Each is given by how far it lay below the top."""
_AS_ON_DATA = {op: Op[op.name.removeprefix("EXEC_")] for op in Op if Op.EXEC_YANK <= op <= Op.EXEC_DUP_ITEMS}
_INDEXED = (Op.YANK, Op.YANKDUP, Op.SHOVE, Op.DEEPDUP)
_MOST_CHOICES = 12
_Y, _WHILE, _RANGE, _POP = (atom(token(ROWS[it])) for it in ("exec_y", "exec_while", "exec_do*range", "integer_pop"))


class Unknown(Exception):
    """What happens next depends on a part of a stack that is not known."""


@dataclass(frozen=True)
class Setting:
    """What all the steps of one run share."""

    inputs: Sequence[Expression]
    max_points: int
    slot_types: dict[int, str]
    """Of the slots that are outputs."""
    is_loose: bool
    """Whether to spare conditions, by forgetting a stack whose depth differs between inputs."""
    assumes_room: bool
    """Whether printing always works, so that the caller must check the text's length."""


@dataclass
class Machine:
    setting: Setting
    decide: Callable[[Expression], bool]
    stacks: list[list[Expression]]
    code: list[Item]
    open: set[int] = field(default_factory=set)
    """The stacks of which only the top is known: any number of items may lie beneath."""
    is_in_loop: bool = False
    """Whether the same holds for `code`."""
    ranges: dict[Expression, Bounds] = field(default_factory=dict)
    """What the conditions so far say about integers, and about booleans as 0 and 1."""

    def copy(self) -> Machine:
        stacks = [list(it) for it in self.stacks]
        return replace(self, stacks=stacks, code=list(self.code), open=set(self.open), ranges=dict(self.ranges))

    def holds(self, condition: Expression) -> bool:
        """Decide a condition, unless it follows from earlier ones."""
        if condition.is_constant:
            return bool(condition.detail)
        if condition.operation is NOT:
            return not self.holds(condition.operands[0])
        if condition.operation is LESS and all(it.kind == "integer" for it in condition.operands):
            a, b = condition.operands
            if a.is_constant or b.is_constant:
                return self._is_below(a, b.detail) if b.is_constant else not self._is_below(b, a.detail + 1)
        if condition not in self.ranges:
            answer = self.decide(condition)
            self.ranges[condition] = Bounds(answer, answer)
        return bool(self.ranges[condition].low)

    def _is_below(self, number: Expression, bound: int) -> bool:
        if (
            number.operation in (ADD, SUBTRACT)
            and number.operands[1].is_constant
            and number.operands[0].kind == "integer"
        ):
            step = number.operands[1].detail
            return self._is_below(number.operands[0], bound - step if number.operation is ADD else bound + step)
        low, high = self.ranges.get(number, number.bounds)
        if not low < bound <= high:
            return high < bound
        answer = self.decide(LESS(number, constant(bound)))
        self.ranges[number] = Bounds(low, bound - 1) if answer else Bounds(bound, high)
        return answer

    def _count(self, number: Expression, most: int) -> int:
        """Decide a number's value, as held between 0 and `most`."""
        if most < 1 or self._is_below(number, 1):
            return 0
        if not self._is_below(number, most):
            return most
        low, high = 1, most - 1
        while low < high:
            middle = min((low + high) // 2, 2 * low - 1)
            low, high = (low, middle) if self._is_below(number, middle + 1) else (middle + 1, high)
        return low

    def has_arguments(self, item: Atom) -> bool:
        return all(len(self.stacks[stack]) >= count for stack, count in item.needs.items())

    def loop_arguments(self) -> list[Expression]:
        """Those of the next item, if it is a loop that has all that it needs. A `while` has its first condition."""
        item = self.code[-1]
        if not isinstance(item, Atom) or len(self.code) < 2:
            return []
        if item.op is Op.EXEC_WHILE:
            return [it for it in self.stacks[Stack.BOOLEAN][-1:] if not it.is_constant]
        is_loop = item.op in (Op.EXEC_DO_RANGE, Op.EXEC_ITERATE) and self.has_arguments(item)
        return self.arguments(item) if is_loop else []

    def pop(self, stacks: Sequence[Stack]) -> None:
        for stack in stacks:
            self.stacks[stack].pop()

    def arguments(self, item: Atom) -> list[Expression]:
        return [self.stacks[stack][-item.takes[place:].count(stack)] for place, stack in enumerate(item.takes)]

    def forget(self, places: Iterable[int]) -> None:
        for place in places:
            self.stacks[place] = []
            self.open.add(place)

    def step(self) -> None:
        item = self.code.pop()
        if isinstance(item, Block):
            self.code += reversed(item.items)
        elif isinstance(item, Expression):
            self.stacks[stack_of(item.kind)].append(item)
        elif self.has_arguments(item):
            (self._control if item.op >= Op.EXEC_POP else self._data)(item, self.arguments(item))
        elif all(len(self.stacks[stack]) >= count or stack in self.open for stack, count in item.needs.items()):
            if item.op >= Op.EXEC_POP or item.changes >> TEXT & 1:
                raise Unknown
            self.forget(place for place in range(len(self.stacks)) if item.changes >> place & 1)

    def _data(self, item: Atom, arguments: list[Expression]) -> None:
        op, stacks, subject = item.op, self.stacks, item.subject
        if op in CONDITIONS and not self.holds(CONDITIONS[op](*arguments)):
            return
        if op in (Op.PRINT, Op.PRINT_INTEGER, Op.NEWLINE):
            if self._print(text_of(arguments[0]) if arguments else constant("\n")):
                self.pop(item.takes)
                if op is Op.PRINT_INTEGER:
                    stacks[PRINTED] = [JOIN(stacks[PRINTED][0], LIST(*arguments))]
        elif op in _INDEXED or item.instruction.question is Question.COUNT:
            self._reach(op, subject, stacks[Stack.INTEGER].pop())
        elif item.instruction.question is Question.LENGTH:
            self._push_all(item, RESULTS[op](*arguments))
        elif op is Op.OUTPUT:
            place = FIRST_SLOT + item.instruction.slot
            stacks[place] = arguments * (self.setting.slot_types.get(place) == TYPES[subject])
            self.open.discard(place)
        elif op is Op.FLUSH:
            stacks[subject] = []
            self.open.discard(subject)
        elif op in (Op.STACKDEPTH, Op.EMPTY):
            depth = len(stacks[subject])
            if subject in self.open and (op is Op.STACKDEPTH or not depth):
                self.forget(item.gives)
            else:
                stacks[item.gives[0]].append(constant(depth if op is Op.STACKDEPTH else not depth))
        elif op in (Op.INPUT, Op.VECTOR_INPUT, Op.EMPTY_VECTOR):
            self._push_input(item)
        else:
            self.pop(item.takes)
            if op in _ORDERS:
                stacks[subject] += [arguments[~below] for below in _ORDERS[op]]
            else:
                kind = TYPES[item.gives[0]]
                stacks[item.gives[0]].append(
                    converted(arguments[0], kind) if op is Op.COPY else RESULTS[op](*arguments)
                )

    def _print(self, text: Expression) -> bool:
        longer = JOIN(self.stacks[TEXT][0], text)
        if has_room := self.setting.assumes_room or not self.holds(is_longer(longer, LONGEST)):
            self.stacks[TEXT] = [longer]
        return has_room

    def _push_input(self, item: Atom) -> None:
        """An empty vector has no type, and goes on all four stacks."""
        value = None if item.op is Op.EMPTY_VECTOR else self.setting.inputs[item.code >> ROW_BITS]
        if value is None or (item.op is Op.VECTOR_INPUT and not self.holds(is_longer(value, 0))):
            for stack in VECTORS:
                self.stacks[stack].append(constant([], TYPES[stack]))
        else:
            self.stacks[item.gives[0]].append(value)

    def _push_all(self, item: Atom, sequence: Expression) -> None:
        target, room = item.gives[0], MOST_ON_A_STACK - len(self.stacks[item.gives[0]]) + (item.gives == item.takes)
        if self.holds(is_longer(sequence, room)):
            return
        self.pop(item.takes)
        count = self._count(LENGTH(sequence), 1 if self._is_vague(sequence) else LONGEST)
        if count and self._is_vague(sequence):
            self.forget([target])
        self.stacks[target] += [ELEMENT(sequence, constant(place)) for place in reversed(range(count))]

    def _is_vague(self, value: Expression) -> bool:
        return self.setting.is_loose and not value.is_constant

    def _reach(self, op: Op, subject: Stack, number: Expression) -> None:
        """Run an instruction that takes a depth or a number of copies."""
        stack, is_open = self.stacks[subject], subject in self.open
        if op in _INDEXED and is_open and (op is Op.DEEPDUP or number.bounds.high >= len(stack)):
            self.forget([subject])
        elif op in _INDEXED and self._is_vague(number) and len(stack) <= _MOST_CHOICES:
            ways = [self._rearranged(op, stack, count) for count in range(len(stack))]
            self.stacks[subject] = [_chosen(number, options) for options in zip(*ways, strict=True)]
        elif op not in _INDEXED and (is_open or self._is_vague(number)):
            self._copy_vaguely(op, subject, number)
        else:
            self.stacks[subject] = self._rearranged(op, stack, self._count(number, self._most(op, len(stack))))

    def _copy_vaguely(self, op: Op, subject: Stack, number: Expression) -> None:
        """However many copies are made, the top stays. A known depth is needed to tell that there is room for one."""
        stack = self.stacks[subject]
        if op is Op.DUP_TIMES and subject in self.open:
            self.forget([subject])
        elif op is Op.DUP_TIMES and not self._count(number, min(self._most(op, len(stack)), 1)):
            stack.pop()
        elif stack:
            self.forget([subject])
            self.stacks[subject] = stack[-1:]

    def _most(self, op: Op, size: int) -> int:
        room = min(self.setting.max_points, MOST_ON_A_STACK) - size
        return room + 1 if op is Op.DUP_TIMES else min(size, room) if op is Op.DUP_ITEMS else size - 1

    @staticmethod
    def _rearranged[T](op: Op, stack: list[T], count: int) -> list[T]:
        if op is Op.DUP_ITEMS:
            return stack + stack[len(stack) - count :]
        if op is Op.DUP_TIMES:
            return stack[:-1] + stack[-1:] * count
        place = count if op is Op.DEEPDUP else len(stack) - 1 - count
        if op is Op.SHOVE:
            return [*stack[:place], stack[-1], *stack[place:-1]]
        return [*stack[: place + (op is not Op.YANK)], *stack[place + 1 :], stack[place]]

    def _control(self, item: Atom, arguments: list[Expression]) -> None:
        op, code = item.op, self.code
        needed = 2 if op is Op.EXEC_EQ else max(item.instruction.blocks, Op.EXEC_YANK <= op < Op.EXEC_DUP_ITEMS)
        if self.is_in_loop and (len(code) < needed or op in _AS_ON_DATA or Op.EXEC_FLUSH <= op <= Op.EXEC_STACKDEPTH):
            raise Unknown
        if len(code) < needed:
            return
        if op in _AS_ON_DATA:
            op = _AS_ON_DATA[op]
            self.code = self._rearranged(op, code, self._count(arguments[0], self._most(op, len(code))))
            self.pop(item.takes)
        elif op is Op.EXEC_FLUSH:
            code.clear()
        elif op in (Op.EXEC_EMPTY, Op.EXEC_STACKDEPTH):
            self.stacks[item.gives[0]].append(constant(not code if op is Op.EXEC_EMPTY else len(code)))
        elif (following := self._following(item, arguments, code[: -needed - 1 : -1])) is not None:
            code[-needed:] = reversed(following)
            self.pop(item.takes[op is Op.EXEC_DO_RANGE :])

    def _following(self, item: Atom, arguments: list[Expression], blocks: list[Item]) -> Sequence[Item] | None:
        """What runs in place of the items that an instruction takes, first one first. None if it does nothing."""
        op, first = item.op, blocks[0]
        if op in _ORDERS:
            return [blocks[below] for below in reversed(_ORDERS[op])]
        match op:
            case Op.EXEC_S | Op.EXEC_Y:
                built = Block(*blocks[1:]) if op is Op.EXEC_S else Block(_Y, first)
                is_small = built.points <= self.setting.max_points and built.depth <= MAX_DEPTH
                return [first, *blocks[2:], built] if is_small else None
            case Op.EXEC_IF | Op.EXEC_WHEN:
                return [first] if self.holds(arguments[0]) else blocks[1:]
            case Op.EXEC_WHILE | Op.EXEC_DO_WHILE:
                booleans = self.stacks[Stack.BOOLEAN]
                if op is Op.EXEC_WHILE and not booleans and Stack.BOOLEAN in self.open:
                    raise Unknown
                goes_on = op is Op.EXEC_DO_WHILE or (booleans and self.holds(booleans.pop()))
                return [first, _WHILE, first] if goes_on else []
            case Op.EXEC_DO_RANGE:
                start, last = arguments
                step = ONE if self.holds(LESS(start, last)) else constant(-self.holds(LESS(last, start)))
                return [first] if step is ZERO else [first, Block(ADD(start, step), last, _RANGE, first)]
            case Op.EXEC_DO_COUNT | Op.EXEC_DO_TIMES:
                if op is Op.EXEC_DO_TIMES:
                    first = Block(_POP, *(first.items if isinstance(first, Block) else [first]))
                loop = Block(ZERO, SUBTRACT(arguments[0], ONE), _RANGE, first)
                return [loop] if self.holds(LESS(ZERO, arguments[0])) else None
            case Op.EXEC_ITERATE:
                [sequence] = arguments
                if not self.holds(is_longer(sequence, 0)):
                    return []
                self.stacks[item.gives[0]].append(ELEMENT(sequence, ZERO))
                return [first, DROP(sequence, ONE), item, first] if self.holds(is_longer(sequence, 1)) else [first]
            case Op.EXEC_EQ:
                self.stacks[Stack.BOOLEAN].append(are_equal(*blocks))
                return []
            case Op.EXEC_PRINT:
                return [] if self._print(_item_text(first)) else None
        raise Declined(f"{item.instruction.name} cannot be written as source")


def _chosen(number: Expression, options: Sequence[Expression]) -> Expression:
    """The option at a place, which is held within them."""
    chosen = options[-1]
    for place in reversed(range(len(options) - 1)):
        if options[place] is not options[place + 1]:
            chosen = CHOICE(LESS(number, constant(place + 1)), options[place], chosen)
    return chosen


def _item_text(item: Item, is_inside: bool = False) -> Expression:
    if isinstance(item, Atom):
        return constant(word(item.code, Literals()))
    if isinstance(item, Block):
        text = constant("(")
        for place, each in enumerate(item.items):
            text = JOIN(JOIN(text, constant(" " * (place > 0))), _item_text(each, True))
        return JOIN(text, constant(")"))
    if not is_inside or item.kind not in ("char", "string"):
        return text_of(item)
    if not item.is_constant:
        raise Declined("print_exec prints a loop over a string")
    return constant(spelled(item.detail, item.kind))
