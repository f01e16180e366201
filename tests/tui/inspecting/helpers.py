"""Opens the app on programs that a test has written, and presses keys without waiting for more than it must."""

from lexiscope.engine.linear.language import Linear
from lexiscope.engine.population import Population
from lexiscope.engine.push.language import Push
from tests.tui.conftest import screen_text, settle

ABSOLUTE_VALUE = "(in1 0 in1 integer_sub integer_max)"


def found_with(monkeypatch, texts):
    """Generation 0 of every run is these programs. Returns the overrides that go with that."""
    for language in (Linear, Push):
        monkeypatch.setattr(language, "random", lambda self, count, key: Population.of(list(map(self.parse, texts))))
    return {"population": len(texts), "stop.on_solution": False}


def absolute_value(folder):
    """A case file and overrides under which `(in1)` passes the training cases and fails validation by 6."""
    (folder / "training.csv").write_text("input1,output1\n1,1\n2,2\n3,3\n")
    (folder / "validation.csv").write_text("input1,output1\n-1,1\n-2,2\n")
    return str(folder / "training.csv"), {"problem.validation": str(folder / "validation.csv")}


async def after(pilot, *keys):
    """The screen's text after some keys, all of which the screen in front can answer at once, but for the last."""
    await pilot.press(*keys)
    await settle(pilot)
    return screen_text(pilot.app)


def words(text):
    """Text without its borders and padding."""
    return " ".join(text.translate(dict.fromkeys(map(ord, "│╭╮╰╯─▁▂▃▄▅▆▇"), " ")).split())


def struck_out(app):
    strips = app.screen._compositor.render_strips()
    return words(" ".join("".join(s.text if s.style and s.style.strike else " " for s in strip) for strip in strips))
