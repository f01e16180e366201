"""A file browser, for whatever the app can open."""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from rich.style import Style
from rich.text import Text, TextType
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import Button, DirectoryTree, Input, Static
from textual.widgets.directory_tree import DirEntry
from textual.widgets.tree import TreeNode

from ...engine.errors import InputError
from ...scenarios.cases.sources import has_case_suffix
from ...scenarios.records.places import is_run_folder, is_study_folder
from ..text import explain_in, printable, typed_path
from .base import Dialog

_ADVICE = (
    "Cases (CSV, JSON or a spreadsheet), an error matrix, a TOML file with a scenario, a lesson or a study, "
    "or the folder of a run or a study. Type the path of any file that is not listed."
)


def _record_in(path: Path) -> str | None:
    return "run" if is_run_folder(path) else "study" if is_study_folder(path) else None


class FileTree(DirectoryTree):
    """A record's folder is listed as one thing, and does not unfold."""

    ICON_NODE, ICON_NODE_EXPANDED, ICON_FILE = "▸ ", "▾ ", "  "
    BINDINGS: ClassVar[list[BindingType]] = [Binding("backspace,left", "screen.up", "up")]

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [
            path
            for path in paths
            if not path.name.startswith((".", "__"))
            and (os.path.isdir(path) or path.suffix.lower() == ".toml" or has_case_suffix(path))  # noqa: PTH112
        ]

    @staticmethod
    def _safe_is_dir(path: Path) -> bool:
        return os.path.isdir(path) and not _record_in(path)  # noqa: PTH112 - this never raises

    def process_label(self, label: TextType) -> Text:
        return Text(printable(str(label)).replace("\n", " "))

    def render_label(self, node: TreeNode[DirEntry], base_style: Style, style: Style) -> Text:
        label = super().render_label(node, base_style, style)
        kind = node.data and not node.allow_expand and _record_in(node.data.path)
        return label.append(f"  ({kind})", base_style) if kind else label


class FileDialog[Opened](Dialog[tuple[Path, Opened]]):
    """It stays open until `read` has taken something, and shows why it has not."""

    AUTO_FOCUS = "FileTree"
    DEFAULT_CSS = """
    FileDialog .dialog { height: 90%; max-height: 40; }
    FileDialog Input { width: 1fr; }
    FileDialog Button { min-width: 8; margin-left: 1; }
    FileDialog FileTree { height: 1fr; margin-top: 1; background: $background; scrollbar-size: 1 1; }
    FileDialog FileTree:focus { background-tint: transparent; }
    FileDialog #advice { height: auto; min-height: 4; max-height: 8; border-top: solid $foreground 28%; }
    """

    def __init__(self, folder: Path, read: Callable[[Path], Opened]) -> None:
        super().__init__()
        self._read = read
        self._tree, self._advice = FileTree(folder), Static(_ADVICE, id="advice", markup=False)
        self._tree.show_root, self._tree.guide_depth = False, 2
        self._path = Input(printable(str(folder)), compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="box dialog") as box:
            box.border_title = "Open"
            box.border_subtitle = "↑↓ enter · ← goes up · / types a path · esc closes"
            yield HorizontalGroup(self._path, Button("↑ Up", compact=True))
            yield self._tree
            yield self._advice

    def on_mount(self) -> None:
        self._tree.cursor_line = 0

    def key_slash(self) -> None:
        self._path.focus()

    def on_button_pressed(self) -> None:
        self.action_up()

    def action_up(self) -> None:
        self._show(Path(self._tree.path).parent)

    def _show(self, folder: Path) -> None:
        self._tree.path, self._path.value = folder, printable(str(folder))
        self._tree.focus().cursor_line = 0
        self._say(_ADVICE)

    def _say(self, text: str, is_failure: bool = False) -> None:
        self._advice.set_class(is_failure, "-failure").update(printable(text))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        path = Path(self._tree.path) / typed_path(event.value)
        if FileTree._safe_is_dir(path):
            self._show(path.resolve())
        else:
            self._open(path)

    def on_directory_tree_file_selected(self, event: DirectoryTree.FileSelected) -> None:
        self._open(event.path)

    @work(exclusive=True)
    async def _open(self, path: Path) -> None:
        self._say(f"Reading {path.name}…")
        try:
            self.answer((path, await asyncio.to_thread(self._read, path)))
        except (InputError, OSError) as error:
            self._say(f"✗ {explain_in(path, error)}", is_failure=True)
