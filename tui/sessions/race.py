"""Up to four runs kept level with each other, by evaluations or by generations."""

from threading import Timer
from typing import Literal

import numpy as np

from .session import Pace, Session

Axis = Literal["evaluations", "generation"]
MOST_RUNS = 4


class Race:
    """The run that is furthest behind always makes the next generation, and none goes faster than the pace."""

    def __init__(self, sessions: list[Session], axis: Axis = "evaluations", pace: Pace | None = None) -> None:
        self.sessions, self.axis, self.pace = sessions, axis, pace or Pace()
        self.limit = np.inf
        """Where the race stops, and where its charts end."""
        self._lap: object = None

    @property
    def running(self) -> bool:
        return self._lap is not None

    @property
    def over(self) -> bool:
        return not any(session.can_extend for session in self.sessions)

    @property
    def horizon(self) -> float:
        """How far every run that can go on has come."""
        going = [self._position(session) for session in self.sessions if session.can_extend]
        return max(min(min(going, default=max(map(self._position, self.sessions))), self.limit), 0)

    def generation_at(self, session: Session, horizon: float) -> int:
        """A run's last generation within the horizon, or else its first."""
        return max(
            int(np.searchsorted(session.run.series.column(self.axis, session.last_number), horizon, "right")) - 1, 0
        )

    def play(self, limit: float = np.inf) -> None:
        self.limit, self._lap = limit, object()
        self._go_on(self._lap)

    def pause(self) -> None:
        self._lap = None

    def switch_axis(self) -> None:
        self.axis, self.limit = "generation" if self.axis == "evaluations" else "evaluations", np.inf

    def step(self) -> None:
        """Give each run that is furthest behind one more generation."""
        self.pause()
        self.limit = np.inf
        for session in [session for session in self.sessions if self._position(session) <= self.horizon]:
            session.extend(thorough=True)

    def _position(self, session: Session) -> float:
        return float(session.run.series.column(self.axis, session.last_number)[-1]) if session.frame else -1

    def _go_on(self, lap: object) -> None:
        if lap is not self._lap:
            return
        behind = [session for session in self.sessions if session.can_extend and self._position(session) < self.limit]
        last = min(behind, key=self._position, default=None)
        if last is None:
            self.pause()
        elif seconds := last.seconds_to_wait(self.pace):
            timer = Timer(seconds, self._go_on, [lap])
            timer.daemon = True
            timer.start()
        else:
            last.extend(self.pace.watchable).add_done_callback(lambda _: self._go_on(lap))
