"""The dashboard's specialists: how many of them survive selection, now and over the run."""

from functools import cache, partial

from rich.segment import Segment
from textual.content import Content

from ....engine.measures.specialists import COMPARED_SCHEMES
from ....scenarios.inspection.numbers import compact, counted, percent
from ....scenarios.inspection.specialists import Absence, Survival
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, bar, paragraph, shortened
from ...drawing.plot import Curve, plot
from ...drawing.scales import Scale
from ...sessions.session import Session
from ...themes import Inks, css
from ..base.panel import HistoryPanel, Trace, values_of

_TRACES = Trace("observed_survival", "observed", "good"), Trace("expected_survival", "expected", "primary", "┄")
_SCHEMES_WIDTH, _ROWS_FOR_HEADINGS, _LEAST_CHART = 38, 8, 3
SURVIVAL_SCALE = Scale(0, 100, suffix="%")


def survival_of(session: Session, frame: Frame, through: int) -> Survival:
    return Survival.of(cache(partial(values_of, session, frame, through=through)))


def share_text(share: float | None) -> str:
    return "–" if share is None else percent(share)


class SpecialistsPanel(HistoryPanel):
    heading = "Specialists"
    help = (
        "A specialist is among the best on a rare case, where few programs tie for best, yet its total error is worse "
        "than the median. Lexicase selection can choose it for that one case (Helmuth, Pantridge and Spector, 2020). "
        "It survives if it gets a child. Observed is the share that did; expected comes from repeating the "
        "generation's selections. The rows are the last generation measured, and all the measured ones together. Zoom "
        "in for the share to expect under each way of sampling; ◂ marks the run's own. Sampling costs specialists "
        "their chance whenever their case is left out (Ferguson et al., 2020). Where errors are estimated from "
        "ancestors, only the run's own figure rests on estimates. s follows one specialist."
    )

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        if not (reading := self.reading("specialists", frame)):
            return Content(), Content()
        top = f" {f'{reading[1]:,.0f}' if reading[1] else 'none'} of {len(frame.generation.programs):,} programs"
        if self.size.height >= _ROWS_FOR_HEADINGS or not self.reading("observed_survival", frame):
            return Content(top), Content(f"s follows one · at gen {reading[0]:,}")
        legend = [Content.assemble((f" {trace.stroke} ", css(trace.ink)), trace.label) for trace in _TRACES]
        return Content(top), Content("got a child:") + Content("").join(legend)

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        number = frame.generation.number
        history = survival_of(self.session, frame, number)
        if not len(history.generations):
            is_on = self.session.scenario.settings.measures.specialists
            why = "yet. A paused or stepped generation is." if is_on else "in this run: measures.specialists is off."
            return paragraph(f"Not measured {why} s lists this generation's.", width, inks.muted)
        last = int(history.generations[-1])
        now, run = history.since(last), history.in_own_run(self.session.run, last)
        if not history.tally.specialists:
            so_far = f"None in {counted(len(history.generations), 'measured generation')}. " * (
                len(history.generations) > 1
            )
            text = paragraph(so_far + self._why_none(frame, last)[1], width, inks.text)
            meaning = "A specialist is among the few best on some case, with a total error worse than the median."
            more = paragraph(meaning, width, inks.muted)
            return text + more * (len(text) + len(more) <= height)
        beside = width >= 2 * _SCHEMES_WIDTH
        own = self.chart_width(width)
        lines = self._rows(frame, now, run, own, height, inks)
        schemes = (
            self._schemes(now, run, _SCHEMES_WIDTH if beside else width, height * beside, inks)
            if beside or height > 15
            else []
        )
        if not schemes and height > _ROWS_FOR_HEADINGS + 1 and now.tally.specialists:
            lines.append(self._other_schemes(now, inks))
        if (rows := height - len(lines) - len(schemes) * (not beside)) >= _LEAST_CHART:
            pooled = [(trace, *history.pooled(trace.column, own // 3)) for trace in _TRACES]
            curves = [Curve(x, 100 * y, getattr(inks, trace.ink), trace.stroke) for trace, x, y in pooled]
            lines += plot(curves, SURVIVAL_SCALE, "generation", own, rows, inks, last=number)
        if not beside:
            return lines + schemes
        lines += [[]] * (len(schemes) - len(lines))
        padded = [Segment.adjust_line_length(line, own, inks.text) for line in lines[: len(schemes)]]
        return [left + right for left, right in zip(padded, schemes, strict=True)] + lines[len(schemes) :]

    def chart_width(self, width: int) -> int:
        return width - _SCHEMES_WIDTH if width >= 2 * _SCHEMES_WIDTH else width

    def _why_none(self, frame: Frame, number: int) -> tuple[str, str]:
        """In brief and in full. A generation's row does not say why, so only a frame that was just measured can."""
        if frame.specialists is None or frame.errors is None:
            return (
                f"none in gen {number:,}, the last measured",
                "No program worse than the median was among the best on a rare case.",
            )
        rare_share = self.session.run.maker_of(frame.generation.number).settings.measures.rare_share
        return Absence.of(frame.generation, frame.errors, rare_share)[:2]

    def _rows(self, frame: Frame, now: Survival, run: Survival, width: int, height: int, inks: Inks) -> list[Line]:
        """The last measured generation, and the run's totals."""
        has_headings, count = height >= _ROWS_FOR_HEADINGS, compact if width < 50 else "{:,}".format
        rows = [(f"gen {now.generations[0]:,}", now), (counted(run.tally.generations, "gen"), run)]
        table = [
            (name, f"{count(tally.parents)} of {count(tally.specialists)}", tally.observed, each.expected())
            for name, each in rows
            for tally in [each.tally]
        ]
        is_roomy = has_headings and width >= 50
        titles = [f"{trace.stroke} {trace.label}" if is_roomy else trace.label for trace in _TRACES]
        left, middle = (
            max(len(row[0]) for row in table),
            max(len("got a child") * is_roomy, *(len(row[1]) for row in table)),
        )
        lines: list[Line] = []
        styles = [getattr(inks, trace.ink) for trace in _TRACES]
        if has_headings:
            heading = "got a child".rjust(left + middle + 2 + is_roomy)
            lines.append(
                [
                    Segment(heading, inks.muted),
                    *(Segment(f" {' ' * is_roomy}{it}", ink) for it, ink in zip(titles, styles, strict=True)),
                ]
            )
        for name, counts, *shares in table:
            line = [Segment(f" {name:{left}} {' ' * is_roomy}", inks.muted), Segment(f"{counts:>{middle}}", inks.text)]
            for trace, title, share, style in zip(_TRACES, titles, shares, styles, strict=True):
                text = share_text(share) if is_roomy else f"{trace.stroke} {share_text(share):>4}"
                line.append(Segment(text.rjust(len(title) + 1 + is_roomy if has_headings else 7), style))
            lines.append(line)
        if not now.tally.specialists:
            brief, reason = self._why_none(frame, int(now.generations[0]))
            full = paragraph(f"Gen {now.generations[0]:,} has none. {reason}", width, inks.text)
            del lines[-2]
            fits = len(lines) + len(full) + _LEAST_CHART + 1 <= height
            return (full if fits else [[Segment(f" {brief}", inks.text)]]) + lines
        return lines

    def _sampling(self, number: int) -> tuple[str, float]:
        """The name of the scheme that made a generation, and the rate at which the schemes are compared."""
        scenario, before_fork = self.session.scenario, self.session.run.made_with(number)
        own = before_fork.get("sampling.scheme") or scenario.sampling.scheme
        estimate = before_fork.get("sampling.estimate", scenario.settings.sampling.estimate)
        if estimate == "ancestor" and own in COMPARED_SCHEMES[1:]:
            own = "with estimates"
        return own, before_fork.get("sampling.rate") or scenario.sampling.rate

    def _other_schemes(self, now: Survival, inks: Inks) -> Line:
        own, rate = self._sampling(int(now.generations[0]))
        others = [f"{_label(it)} {share_text(now.expected(it))}" for it in COMPARED_SCHEMES[:3] if it != own]
        return [Segment(f" expected at a {rate * 100:.3g}% rate: {', '.join(others[:2])}", inks.muted)]

    def _schemes(self, now: Survival, run: Survival, width: int, room: int, inks: Inks) -> list[Line]:
        """Each scheme's bar: the last generation's if it has specialists, and the run's if there is room."""
        number, lines = int(now.generations[0]), list[Line]()
        own, rate = self._sampling(number)
        blocks = [(f"in gen {number:,}", now), (f"over {counted(run.tally.generations, 'gen')}", run)]
        for when, survival in blocks[: 1 + (run.tally.generations > 1)]:
            if survival.tally.specialists and (not lines or len(lines) + 7 <= room):
                lines.append([Segment(f"  expected {when}, at {rate * 100:.3g}%:", inks.muted)])
                shares = {own: None} | {name: survival.expected(name) for name in COMPARED_SCHEMES}
                for name, share in (shares | {own: survival.expected()}).items():
                    if share is not None:
                        label = f"{_label(name)}{' ◂' * (name == own)}"
                        drawn = Segment(bar(share, width - 26), inks.primary if name == own else inks.faint)
                        lines.append([Segment(f"  {label:16} {percent(share):>5} ", inks.text), drawn])
                lines.append([])
        return lines[:-1]


def _label(scheme: str) -> str:
    return "all cases" if scheme == "all" else shortened(scheme, 14)
