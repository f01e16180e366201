"""The screen as an SVG picture that needs no other file, for slides and for the manual."""

import html
import re
from typing import Any

from rich.cells import cell_len
from textual.app import App

_TEXT = re.compile(r'<text class="([\w-]+)" x="([\d.]+)" y="([\d.]+)" textLength="[\d.]+"[^>]*>([^<]*)</text>')
_PIECE = re.compile(r"[!-~]+|([─━█░═])\1{0,5}|\S[\u0300-\u036f\ufe0f]*")
_CELL = 12.2
"""Its width in Rich's pictures."""
_FONT = "font-family: Menlo, DejaVu Sans Mono, Consolas, monospace;font-size: 20.27px;"
"""At this size the first two fill a cell exactly."""


def picture_of(app: App[Any]) -> str:
    """It fetches no font. Many viewers ignore `textLength` and drop spaces, so each word or sign has its own place."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(simplify=True), count=2, flags=re.DOTALL)
    svg = re.sub(r'<clipPath id="[\w-]+-line-\d+">.*?</clipPath>', "", svg, flags=re.DOTALL)
    svg = re.sub(r"font-family: Fira Code, monospace;\s*font-size: 20px;", _FONT, svg, count=1)
    svg = re.sub(r"font-variant-east-asian: full-width;", "", _TEXT.sub(_placed, svg), count=1)
    return re.sub(r"terminal-\d+(?=-(r\d|matrix|title|clip))", "t", re.sub(r"\s*\n\s*", "\n", svg))


def _placed(match: re.Match[str]) -> str:
    style, x, y, escaped = match.groups()
    text = html.unescape(escaped)
    pieces = "".join(
        f'<text x="{float(x) + _CELL * cell_len(text[: it.start()]):.1f}">{html.escape(it[0], quote=False)}</text>'
        for it in _PIECE.finditer(text)
    )
    return f'<g class="{style}" transform="translate(0 {y})">{pieces}</g>' if pieces else ""
