"""The application: it owns the sessions and moves between screens. Importing it does not import the engine."""

import asyncio
import signal
import threading
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from ..engine.errors import InputError
from .plain import printable
from .screens.start import StartScreen
from .themes import DARK, LIGHT
from .widgets.key_bar import one_an_action

if TYPE_CHECKING:
    from ..scenarios.scenario import Scenario
    from .session import Session

_BUILT_IN_COMMANDS = ("Theme", "Screenshot")
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Lexiscope(App[None]):
    TITLE = "Lexiscope"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "quit", tooltip="Complete the run's record and leave"),
        Binding("ctrl+t", "switch_theme", "theme", tooltip="Switch between light and dark"),
        Binding("ctrl+p", "command_palette", "commands", priority=True, tooltip="Find any action by name"),
    ]

    def __init__(self, scenario: "Scenario | None", overrides: dict[str, Any], threads: int | None) -> None:
        super().__init__()
        self.sessions: list[Session] = []
        """Every session that may still have a record to complete, the newest last."""
        self._first, self._overrides, self._threads = scenario, overrides, threads
        self._handlers: dict[int, Any] = {}
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name

    def get_default_screen(self) -> Screen[None]:
        return StartScreen()

    def on_mount(self) -> None:
        if threading.current_thread() is threading.main_thread():
            loop = asyncio.get_running_loop()

            def leave(number: int, frame: object) -> None:
                loop.call_soon_threadsafe(self.call_later, self.action_quit, 128 + number)

            self._handlers = {number: signal.signal(number, leave) for number in _SIGNALS}
        if self._first:
            self.open_scenario(self._first)
        else:
            self.call_after_refresh(self._warm_engine)

    def on_unmount(self) -> None:
        self._end_sessions()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    @work(thread=True)
    def _warm_engine(self) -> None:
        """Load Numba while the user reads, with a kernel that every language needs."""
        import_module("..scenarios.loading", __package__)
        import numpy as np

        from ..engine.population import Population

        Population.of([np.zeros(1, np.int64)]).take(np.zeros(1, np.int64))

    @work(exclusive=True, group="loading")
    async def on_start_screen_chosen(self, chosen: StartScreen.Chosen) -> None:
        def load() -> "Scenario":
            from ..scenarios.loading import load

            return load(chosen.source, self._overrides)

        try:
            self.open_scenario(await asyncio.to_thread(load))
        except InputError as error:
            self.notify(printable(str(error)), title="This scenario cannot run", severity="error", markup=False)

    def open_scenario(self, scenario: "Scenario") -> None:
        """Close the run that is open, and show generation 0 of a new one."""
        from .session import Session

        for session in self.sessions:
            session.close()
        self.sessions = [
            *(old for old in self.sessions if not old.ended or old.failure),
            Session(scenario, self._threads),
        ]
        self.action_show_run()

    def action_show_run(self) -> None:
        from .screens.run import RunScreen

        self.push_screen(RunScreen(self.sessions[-1]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "show_run" or bool(self.sessions)

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    async def action_quit(self, status: int = 0) -> None:
        await asyncio.to_thread(self._end_sessions)
        failures = "\n".join(printable(session.failure) for session in self.sessions if session.failure)
        self.exit(return_code=status, message=Text(failures) if failures else None)

    def _end_sessions(self) -> None:
        for session in self.sessions:
            session.end()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Every binding with a tooltip is in the command palette too."""
        for node, binding, _, tooltip in one_an_action(screen, lambda binding: binding.tooltip):
            if binding.action != "command_palette":
                yield SystemCommand(
                    f"{binding.description.capitalize()} ({self.get_key_display(binding)})",
                    tooltip,
                    lambda action=binding.action, node=node: self.call_later(self.run_action, action, node),
                )
        yield from (command for command in super().get_system_commands(screen) if command.title in _BUILT_IN_COMMANDS)
