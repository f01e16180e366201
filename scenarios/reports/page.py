"""The report as one HTML page that needs no other file and runs no script."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from .parts import Listing, Picture, ReportSection, readable
from .sources import Dataset
from .statistics import LEVEL

_MOST_ROWS_OPEN, _MOST_ROWS = 20, 1500
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --faint: #8883; --muted: #6b6b76; --accent: #5b4a9e; }
@media (prefers-color-scheme: dark) { :root { --muted: #a5a5b0; --accent: #b7a9f0; } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p { overflow-wrap: anywhere; }
h1 { line-height: 1.2; margin-bottom: .5rem; }
h2 { margin-top: 2.5rem; padding-bottom: .2rem; border-bottom: 2px solid var(--accent); }
p { max-width: 50rem; }
a { color: var(--accent); }
.headline { font-weight: 600; padding: .4rem .8rem; border-left: 4px solid var(--accent); background: var(--faint); }
nav div { margin: .2rem 0; }
nav a { margin-right: 1rem; white-space: nowrap; }
figure { margin: 1.2rem 0; }
img { max-width: 100%; background: white; border-radius: 4px; }
figcaption, .note, summary code { color: var(--muted); font-size: .9rem; }
summary { cursor: pointer; margin: .6rem 0; font-weight: 600; }
summary code { font-weight: normal; margin-left: .6rem; }
.scroll { overflow: auto; max-height: 36rem; }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--faint); }
th { position: sticky; top: 0; background: Canvas; }
.text { text-align: left; }
.significant { font-weight: 700; color: var(--accent); }
@media print { .scroll { max-height: none; overflow: visible; } nav { display: none; } figure { break-inside: avoid; } }
"""


def page(
    source: Dataset,
    headlines: Sequence[str],
    chapters: Mapping[str, Sequence[ReportSection]],
    papers: Iterable[str],
    figures: bool,
) -> str:
    """`chapters` has each experiment's sections, and `papers` names the tables for a paper."""
    links, body = [], []
    for number, (experiment, sections) in enumerate(chapters.items()):
        prefix = f"{escape(experiment)}: " if len(chapters) > 1 else ""
        anchors = {f"part-{number}-{place}": section for place, section in enumerate(sections)}
        own = "".join(f'<a href="#{anchor}">{escape(section.title)}</a> ' for anchor, section in anchors.items())
        links.append(f"<div><strong>{prefix}</strong>{own}</div>")
        for anchor, section in anchors.items():
            body.append(f'<h2 id="{anchor}">{prefix}{escape(section.title)}</h2>\n<p>{escape(section.text)}</p>')
            body += map(_figure, section.pictures if figures else ())
            body += (_table(listing) for listing in section.listings if len(listing.rows))
    drawn = "Each figure is also beside this page, as SVG and PDF." if figures else "No figures were asked for."
    notes = " ".join([f"{len(source.runs):,} runs.", *source.notes, drawn])
    if files := ", ".join(f"{name}.tex" for name in papers):
        notes += f" Tables for a paper: {files}, each also as .md."
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(source.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{escape(source.title)}</h1>",
        *(f'<p class="headline">{escape(headline)}</p>' for headline in headlines),
        f"<p>{escape(source.description)}</p>",
        f'<p class="note">{escape(notes)}</p>\n<nav>{"".join(links)}</nav>',
        *body,
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _figure(picture: Picture | None) -> str:
    if picture is None:
        return '<p class="note">There are too many conditions or measures for a figure; the tables have them all.</p>'
    data, name = base64.b64encode(picture.svg.encode()).decode(), escape(picture.name.replace("-", " "))
    image = f'<img alt="Chart of {name}" src="data:image/svg+xml;base64,{data}">'
    return f"<figure>{image}<figcaption>{escape(picture.caption)}</figcaption></figure>"


def _table(listing: Listing) -> str:
    rows, file = listing.rows, f"<code>{listing.name}.csv</code>"
    if not listing.shown or len(rows) > _MOST_ROWS:
        return f'<p class="note">{escape(listing.caption)}: {len(rows):,} rows, in {file}.</p>'
    cells = readable(rows)
    texts = {str(name).replace("_", " ") for name in rows.columns if isinstance(rows[name].iloc[0], str)}
    styles = {name: ' class="text"' if name in texts else "" for name in cells.columns}
    lines = ["<tr>" + "".join(f"<th{style}>{escape(name)}</th>" for name, style in styles.items()) + "</tr>"]
    for index, row in enumerate(cells.itertuples(index=False)):
        bold = {"p holm": ' class="significant"'} if "p_holm" in rows and rows["p_holm"].iloc[index] < LEVEL else {}
        pairs = zip((styles | bold).values(), row, strict=True)
        lines.append("<tr>" + "".join(f"<td{style}>{escape(cell)}</td>" for style, cell in pairs) + "</tr>")
    summary = f"<summary>{escape(listing.caption)}{file}</summary>"
    table = '<div class="scroll"><table>\n' + "\n".join(lines) + "\n</table></div>"
    return f"<details{' open' if len(rows) <= _MOST_ROWS_OPEN else ''}>{summary}{table}</details>"
