"""A linear program's registers and call stack, and what each tag selects."""

from collections.abc import Sequence
from functools import partial

from rich.segment import Segment
from rich.style import Style
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from ....engine.kernels.arrays import Ints
from ....engine.linear.instructions import GLOBAL, INPUT, Op
from ....engine.linear.language import Linear
from ....engine.linear.listing import Listed, listing
from ....engine.linear.state import LinearState, Value, state_after
from ....engine.linear.tags import REGISTER_TAGS, REGISTERS, TAG_BITS, split_line
from ....engine.problems.problem import Problem
from ...drawing.lines import Line, fit
from ...text import printable, shown
from ...themes import Inks
from ..base.drawing import Sheet
from .machine_view import MachineView, Moment, ending

_CANDIDATES = {"N": "nearest number", "V": "nearest vector", "*": "nearest register"}
_SHOWN_ACTIVATIONS = 200
_UNDERLINED = Style(underline=True)


def _written(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{' '.join(map(_written, value))}]"
    return f"{value + 0.0:.13g}" if value % 1 == 0 else f"{value:.6g}"


class LinearView(MachineView):
    def __init__(self, language: Linear, problem: Problem) -> None:
        self._language, self._problem = language, problem
        self.next = Sheet(
            "Next",
            "The line that runs next, and what each of its tags selects. A tag picks the register whose own tag "
            "differs from it in the fewest bits, among those that hold the right kind of value (Ferguson et al., "
            "2020). The bits that differ are underlined.",
        )
        self.next.styles.height = 6
        self._registers = Sheet(
            "Registers",
            "The 16 working registers of the present call, each a number or a vector. a, b and c mark those that the "
            "next line's tags select, and a dot those that the last step changed. Under them is all that is not 0 in "
            "the other banks: the caller's registers, the values to return to it, and the globals.",
        )
        self._calls = Sheet(
            "Call stack",
            "The running module first, and under it those that wait for it. A call has fresh registers, and a routine "
            "shares those of the one beneath. Open blocks are given by the lines that opened them.",
            "calls",
        )

    def panels(self) -> Widget:
        return Vertical(self._registers, self._calls)

    def moment(self, program: Ints, inputs: Sequence[int], steps: int) -> Moment:
        state = state_after(self._language, self._problem, program, inputs, steps)
        return Moment(state.steps, state.stack[-1].line if state.stack else None)

    def show(self, program: Ints, inputs: Sequence[int], steps: int) -> None:
        before, state = (
            state_after(self._language, self._problem, program, inputs, count) for count in (max(steps - 1, 0), steps)
        )
        lines = {line.position: line for line in listing(program, self._language.instructions)}
        self.next.draw(partial(self._next, state, program, lines))
        self._registers.draw(partial(_registers, state, before))
        self._registers.border_subtitle = Content(
            f"{'output so far' if self._problem.is_fitted else 'submitted'}: {shown(state.submitted)}"
        )
        self._calls.draw(partial(_calls, state, lines))
        self._calls.border_title = f"Call stack {len(state.stack):,}"

    def _next(
        self, state: LinearState, program: Ints, lines: dict[int, Listed], width: int, height: int, inks: Inks
    ) -> list[Line]:
        if not state.stack or state.steps == self._language.step_limit:
            return [[Segment(ending(not state.stack), inks.text)]]
        line = lines[state.stack[-1].line]
        instruction, tags = line.instruction, split_line(int(program[line.position]))[1]
        chosen = dict(zip("abc", state.selected or [], strict=False))
        effect = line.effect.format_map(line.names | {letter: f"r{register}" for letter, register in chosen.items()})
        start = f"line {line.position + 1}  {instruction.name}  "
        first = [Segment(printable(start), inks.muted), Segment(printable(effect), inks.accent)]
        if state.selected is None:
            result = "the block is skipped" if instruction.op == Op.FOREACH else "nothing happens"
            return [first, [Segment(f"No register holds the kind of value that it needs, so {result}.", inks.text)]]
        if instruction.tags == "M":
            return [first, [Segment(f"a {tags[0]:016b} → {line.names['a']}, the nearest module", inks.text)]]
        banks = [
            {INPUT: state.inputs, GLOBAL: state.globals}.get(instruction.source, state.working),
            *[state.working] * 2,
        ]
        rows = [first]
        for (letter, register), tag, kind, bank in zip(chosen.items(), tags, instruction.tags, banks, strict=False):
            differing = tag ^ REGISTER_TAGS[register]
            bits = [
                Segment(str(tag >> bit & 1), inks.bad + _UNDERLINED if differing >> bit & 1 else inks.muted)
                for bit in reversed(range(TAG_BITS))
            ]
            why = f"{_CANDIDATES[kind]}, {differing.bit_count()} off"
            held = "" if letter == instruction.writes and instruction.target else f"holds {_written(bank[register])}"
            rows.append([Segment(f"{letter} ", inks.accent), *bits, Segment(f" → r{register:<3}", inks.secondary)])
            rows[-1] += [Segment(f"{why:<26}", inks.muted), Segment(fit(held, max(width - 51, 1)), inks.text)]
        return rows


def _registers(state: LinearState, before: LinearState, width: int, height: int, inks: Inks) -> list[Line]:
    others = [
        *(("caller's", register, value) for register, value in enumerate(state.inputs) if value != 0),
        *(("to return", register, value) for register, value in state.outputs.items()),
        *(("global", register, value) for register, value in enumerate(state.globals) if value != 0),
    ]
    rows = REGISTERS if height >= REGISTERS else REGISTERS // 2
    lines: list[Line] = [[] for _ in range(rows)]
    for register, value in enumerate(state.working):
        letters = "".join(letter for letter, own in zip("abc", state.selected or [], strict=False) if own == register)
        changed = _written(value) != _written(before.working[register])
        ink = inks.good if changed else inks.muted if value == 0 else inks.text
        lines[register % rows] += [
            Segment(f"{letters:>3} ", inks.accent),
            Segment(f"r{register:<2}", inks.secondary),
            Segment("•" if changed else " ", inks.good),
            Segment(fit(_written(value), max(width * rows // REGISTERS - 8, 1)), ink),
        ]
    for bank, register, value in others:
        label = [Segment(f"{bank} ", inks.muted), Segment(f"r{register:<2} ", inks.secondary)]
        lines.append([*label, Segment(fit(_written(value), max(width - len(bank) - 5, 1)), inks.text)])
    return lines


def _calls(state: LinearState, lines: dict[int, Listed], width: int, height: int, inks: Inks) -> list[Line]:
    rows = []
    for activation in state.stack[: -_SHOWN_ACTIVATIONS - 1 : -1]:
        module = "main" if activation.module is None else lines[activation.module].names["a"]
        blocks = ", ".join(
            f"{block.opener + 1}" + f" (pass {block.passes + 1})" * (lines[block.opener].instruction.op >= Op.WHILE)
            for block in activation.blocks
        )
        place = f" at line {activation.line + 1}" + (f", in {blocks}" if blocks else "")
        kind = Segment("call    " if activation.is_call else "routine ", inks.muted)
        rows.append([kind, Segment(module, inks.secondary), Segment(fit(place, width - 8 - len(module)), inks.text)])
    return rows or [[Segment("empty", inks.muted)]]
