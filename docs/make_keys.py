"""Writes keys.md from the scenario's models: python docs/make_keys.py"""

import json
from pathlib import Path

from lexiscope.scenarios.schema.common import Settings
from lexiscope.scenarios.schema.linear import LinearProgram, LinearVariation
from lexiscope.scenarios.schema.parameters import Extensible
from lexiscope.scenarios.schema.push import PushProgram, PushVariation

PAGE = Path(__file__).with_name("keys.md")
OPENING = """# Scenario keys

A blank default is unset, or depends on the problem. A built-in problem may bring its own defaults; `lexiscope show`
prints those in force. `docs/make_keys.py` writes this page.
"""


def section(heading, model):
    lines = [f"\n## {heading}\n\n| Key | Default | Meaning |\n|---|---|---|"]
    for name, field in model.model_fields.items():
        if field.description:
            default = "" if field.is_required() or field.default in (None, "", ()) else f"`{json.dumps(field.default)}`"
            lines.append(f"| `{name}` | {default} | {field.description} |")
    for name, readers in model.offered().items() if issubclass(model, Extensible) else ():
        if name not in model.model_fields:
            meaning = " ".join(parameter.description for _, parameter in readers)
            lines.append(f"| `{name}` | `{json.dumps(readers[0][1].default)}` | {meaning} |")
    return "\n".join(lines) + "\n"


def page():
    common = ("problem", "sampling", "selection", "simplification", "stop", "measures")
    models = {"Top level": Settings} | {f"`[{name}]`": Settings.model_fields[name].annotation for name in common}
    models |= {"`[program]` for Push": PushProgram, "`[variation]` for Push": PushVariation}
    models |= {"`[program]` for linear GP": LinearProgram, "`[variation]` for linear GP": LinearVariation}
    return OPENING + "".join(section(*entry) for entry in models.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
