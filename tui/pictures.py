"""The screen as an SVG picture that needs no other file, for slides and for the manual."""

import html
import re
from itertools import accumulate
from typing import Any

from rich.cells import cell_len
from textual.app import App

_TEXT = re.compile(r'<text class="([\w-]+)" x="([\d.]+)" y="([\d.]+)" textLength="([\d.]+)"[^>]*>([^<]*)</text>')


def picture_of(app: App[Any]) -> str:
    """It fetches no font, and pins each drawing character to its cell, since a substitute font's may be wider."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(simplify=True), count=2, flags=re.DOTALL)
    svg = re.sub(r'<clipPath id="[\w-]+-line-\d+">.*?</clipPath>', "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Menlo, DejaVu Sans Mono, Consolas, monospace")
    return re.sub(r"terminal-\d+(?=-(r\d|matrix|title|clip))", "t", re.sub(r"\s*\n\s*", "\n", _TEXT.sub(_pinned, svg)))


def _pinned(match: re.Match[str]) -> str:
    style, x, y, length, escaped = match.groups()
    text = html.unescape(escaped).replace("\N{NO-BREAK SPACE}", " ")
    if not text.strip():
        return ""
    if text.isascii():
        return f'<text class="{style}" x="{x}" y="{y}" textLength="{length}">{escaped}</text>'
    cell, columns = float(length) / len(text), accumulate(map(cell_len, text[:-1]), initial=0)
    places = [f"{float(x) + cell * at:.1f}" for at, character in zip(columns, text, strict=True) if character != " "]
    return f'<text class="{style}" x="{" ".join(places)}" y="{y}">{html.escape(text.replace(" ", ""))}</text>'
