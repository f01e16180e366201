"""A selection that really happened, case by case: why was it chosen?"""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from ...engine.generation import Generation
from ...scenarios.inspection.programs import Chosen
from ...scenarios.inspection.selections import Candidates, Replay
from ...scenarios.runs.run import Frame
from ...scenarios.runs.summary import best_index
from ..sessions.engine_thread import Task
from ..sessions.follower import Follower
from ..sessions.session import Session
from ..text import printable
from ..widgets.base.table import Table
from ..widgets.selection import Crowd, OrderTable, PoolTable
from .session import SessionScreen

_SECONDS_A_STEP = 0.9


class SelectionScreen(SessionScreen):
    """Replays selection `event` of a `generation`. With neither, it follows the one that chose the best's parent."""

    AUTO_FOCUS = "OrderTable"
    DEFAULT_CSS = """
    SelectionScreen #verdict { height: auto; min-height: 4; max-height: 6; padding: 0 1; }
    SelectionScreen Horizontal { height: 1fr; }
    SelectionScreen.-short Crowd { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "replay", "replay", tooltip="Go through this selection's cases one by one"),
        Binding("full_stop", "turn(1)", "next", tooltip="Show this generation's next selection"),
        Binding("s", "specialist", "specialist", tooltip="Show the next selection that chose a specialist"),
        Binding("w", "why()", "why", tooltip="Go back a generation: why was this program's parent selected?"),
        Binding("comma", "turn(-1)", "previous", tooltip="Show the selection before this one"),
        Binding("right", "move(1)", "next case", show=False, priority=True, tooltip="Go on by one case"),
        Binding("left", "move(-1)", "previous case", show=False, priority=True, tooltip="Go back by one case"),
    ]

    def __init__(self, session: Session, generation: int | None = None, event: int | None = None) -> None:
        super().__init__(session)
        self._best_has_parent = True
        self.replay: Replay | None = None
        self._wanted, self._event = generation, event or 0
        self._held: Generation | None = None
        self._rebuilding: tuple[int, Task[Frame]] | None = None
        self._follower = Follower(session, self._gather)
        self._timer: Timer | None = None
        self._heading = Static("Replaying…", id="heading", markup=False)
        self._verdict = Static(id="verdict", classes="box", markup=False)
        self._order, self._crowd = OrderTable(session.scenario.problem), Crowd()
        self._pool = PoolTable(session.scenario.language, session.scenario.problem)

    def body(self) -> ComposeResult:
        yield self._heading
        yield self._verdict
        yield Horizontal(self._order, self._pool)
        yield self._crowd

    def subject(self) -> Chosen | None:
        if self.replay is None:
            return None
        pooled = self._pool.program if self.focused is self._pool else None
        return self.replay.candidates.generation, self.replay.trace.winner if pooled is None else pooled

    def show(self, frame: Frame) -> None:
        if self.was_rewound(frame):
            self._ask_for(None, 0)
        if not (self._at_hand(frame) or self._rebuilt(self._number_for(frame))):
            return
        replay = self._follower.latest()
        if self._follower.failure:
            self._fail(self._follower.failure)
        elif replay and replay is not self.replay:
            self._show_replay(replay)

    def _number_for(self, frame: Frame) -> int:
        before = max(frame.generation.number - 1, self.session.run.first_generation)
        return before if self._wanted is None else self._wanted

    def _at_hand(self, frame: Frame) -> Generation | None:
        known = (self._held, frame.generation, frame.previous)
        found = next((each for each in known if each and each.number == self._number_for(frame)), None)
        self._held = found or self._held
        return found

    def _rebuilt(self, number: int) -> bool:
        if not self._rebuilding or self._rebuilding[0] != number:
            label = f"Rebuilding generation {number:,}"
            self._rebuilding = number, self.session.work(label, partial(self.session.run.frame_at, number))
        task = self._rebuilding[1]
        if not task.future.done():
            return False
        if cause := task.interruption:
            self._fail(f"Generation {number:,} was not rebuilt: {cause}")
            return False
        self._held = task.future.result().generation
        return True

    def _gather(self, frame: Frame) -> Replay:
        run, last, event = self.session.run, self.replay, self._event
        generation = self._at_hand(frame) or run.frame_at(self._number_for(frame)).generation
        if self._wanted is None and generation is not frame.generation:
            event = int(frame.generation.brood.events[best_index(run.scenario, frame.generation, frame.errors), 0])
            self._best_has_parent, event = event >= 0, max(event, 0)
        event %= len(generation.selections)
        candidates = (
            last.candidates if last and last.candidates.generation is generation else Candidates.of(run, generation)
        )
        if last and last.candidates is candidates and last.event == event:
            return last
        return Replay(candidates, event, run.trace(generation, event))

    def _show_replay(self, replay: Replay) -> None:
        self.replay, generation = replay, replay.candidates.generation
        is_best = self._wanted is None and generation.number < self._number and self._best_has_parent
        child = f"program {replay.child}{', now the best' * is_best}"
        child = "a child, since replaced" if replay.child is None else child
        self._heading.update(
            f"Selection {replay.event + 1:,} of {len(generation.selections):,} in generation {generation.number:,}"
            f" chose a parent for {child}"
        )
        forked = ", made before the fork" * bool(self.session.run.made_with(generation.number))
        method = printable(replay.candidates.method.name)
        self._verdict.border_title = Content(f"Why program {replay.trace.winner}? · {method} selection{forked}")
        self._verdict.border_subtitle = "" if self._number else "generation 0 has no parents of its own"
        self._verdict.update(printable(replay.verdict()))
        self._stop_replay()
        self._order.show(replay)
        self._order.move_to(1)

    def _fail(self, cause: str) -> None:
        self._heading.update("This selection cannot be replayed.")
        self._verdict.update(Content(printable(cause)))

    def _ask_for(self, generation: int | None, event: int) -> None:
        self._follower.cancel()
        self._wanted, self._event, self._follower = generation, event, Follower(self.session, self._gather)

    def _turn_to(self, replay: Replay, event: int) -> None:
        self._held = replay.candidates.generation
        self._ask_for(self._held.number, event)
        self.redraw()

    def _stop_replay(self) -> None:
        if self._timer:
            self._timer.stop()

    def _tick(self) -> None:
        """Cases that remove nobody are passed over."""
        assert self.replay
        steps = enumerate(self.replay.trace.steps, 1)
        rows = (row for row, step in steps if row > self._order.cursor and len(step.survivors) < len(step.pool))
        self._order.move_to(next(rows, self._order.row_count - 1))
        if self._order.cursor == self._order.row_count - 1:
            self._stop_replay()

    def on_table_moved(self, moved: Table.Moved) -> None:
        if self.replay and moved.table is self._order:
            self._pool.show(self.replay, self._order.cursor)
            self._crowd.show(self.replay, self._order.cursor)

    def on_table_chosen(self, chosen: Table.Chosen) -> None:
        if chosen.table is self._pool:
            self.action_inspect()

    def action_why(self) -> None:
        if (subject := self.subject()) and subject[0].number <= self.session.run.first_generation:
            self.notify(f"Generation {subject[0].number:,} is this run's first, so no earlier selection is known.")
        else:
            super().action_why()

    def action_move(self, rows: int) -> None:
        self._stop_replay()
        self._order.action_move(rows)

    def action_replay(self) -> None:
        if self.replay:
            self._stop_replay()
            self._order.move_to(0)
            self._timer = self.set_interval(_SECONDS_A_STEP, self._tick)

    def action_turn(self, direction: int) -> None:
        if replay := self.replay:
            self._turn_to(replay, (replay.event if self._wanted is None else self._event) + direction)

    def action_specialist(self) -> None:
        if replay := self.replay:
            if (event := replay.candidates.next_specialist_event(replay.event)) is None:
                self.notify(f"No specialist was selected in generation {replay.candidates.generation.number:,}.")
            else:
                self._turn_to(replay, event)
