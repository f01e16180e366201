"""Draws the pictures in this folder from the real app: `uv run python docs/pictures/make.py [NAME...]`."""

import html
import os
import re
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER.parents[1]))

from tests.tui.conftest import drive, press  # noqa: E402

SIZE = 110, 32
SCENES = {
    "dashboard": ("median-down-sampled", {}, ["g", *"600", "enter"], (110, 36)),
    "fit": ("nguyen-5", {"population": 50, "program.terms": 1}, ["g", "3", "enter"], (110, 30)),
    "program": ("change-simp-1", {"seed": 2}, ["space", "i"], SIZE),
    "selection": ("1-lexicase", {}, [*["enter"] * 4, "2"], SIZE),
    "compare": ("median-standard", {}, ["c", *["down"] * 3, "enter", "space", "ctrl+t"], (110, 26)),
    "family-tree": ("median-cohort", {}, ["g", *"200", "enter", "t"], SIZE),
}
_TEXT = re.compile(r'<text class="([\w-]+)" x="([\d.]+)" y="([\d.]+)" textLength="([\d.]+)"[^>]*>([^<]*)</text>')


def portable(svg: str) -> str:
    """Fetch no font, and pin each drawing character to its cell, since a substitute font's may be of another width."""

    def pin(match: re.Match[str]) -> str:
        style, x, y, length, escaped = match.groups()
        text = html.unescape(escaped).replace("\N{NO-BREAK SPACE}", " ")
        if not text.strip():
            return ""
        if text.isascii():
            return f'<text class="{style}" x="{x}" y="{y}" textLength="{length}">{escaped}</text>'
        cell = float(length) / len(text)
        places = " ".join(f"{float(x) + cell * at:.1f}" for at, character in enumerate(text) if character != " ")
        return f'<text class="{style}" x="{places}" y="{y}">{html.escape(text.replace(" ", ""))}</text>'

    svg = re.sub(r'@font-face \{.*?\}|<clipPath id="[\w-]+-line-\d+">.*?</clipPath>', "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Menlo, DejaVu Sans Mono, Consolas, monospace")
    return re.sub(r"terminal-\d+", "t", re.sub(r"\s*\n\s*", "\n", _TEXT.sub(pin, svg)))


def draw(name: str) -> None:
    what, overrides, keys, size = SCENES[name]

    async def script(pilot):
        await press(pilot, *keys)
        return pilot.app.export_screenshot(simplify=True)

    with tempfile.TemporaryDirectory() as home:
        os.environ["LEXISCOPE_HOME"] = home
        (FOLDER / f"{name}.svg").write_text(portable(drive(script, what, overrides, size)), encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        draw(name)
