"""The users' instructions that a scenario names."""

from dataclasses import replace

from ..engine.errors import InputError
from ..engine.kernels.calls import MOST_INSTRUCTIONS
from ..engine.user_instructions import UserInstruction
from . import plugins
from .recorded_plugins import Missing
from .schema.common import Settings


def users_instructions(settings: Settings) -> list[UserInstruction]:
    """Compiled, and sorted by name: stored genomes know each by its place here."""
    names, found = plugins.chosen("instruction", dict(settings.program)), []
    if len(names) > MOST_INSTRUCTIONS:
        raise InputError(f"program.instructions: at most {MOST_INSTRUCTIONS} can come from plugins")
    for name in names:
        plugin = plugins.snapshot()["instruction", name]
        entry, hashes = replace(plugin.entry, name=name), plugin.hashes
        missing = entry.complaint if isinstance(entry, Missing) else None
        found.append(UserInstruction(entry, str(hashes["signature"]), hashes.get("content_hash"), missing))
        if not missing:
            found[-1].compiled()
    return found
