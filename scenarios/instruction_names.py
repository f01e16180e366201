"""Which names a user's instruction may have."""

import re

from ..engine.functions import Function
from ..engine.linear import instructions as linear
from ..engine.push import instructions as push
from ..engine.user_instructions import DEFINED, UserInstruction, signature_of

_TAKEN = {*push.ROWS, *push.FAMILIES, *linear.FAMILIES, *(each.name for each in linear.GENERAL)}
_WORDS = re.compile(r"inputs|true|false|close|in[0-9]+|SubmitNum")


def define(entry: Function) -> None:
    """Check its name and its annotations. It is compiled only when something needs it."""
    if not (entry.name.isidentifier() and entry.name.isascii()):
        raise entry.fault("needs a name of ASCII letters, digits and underscores")
    if entry.name in _TAKEN or _WORDS.fullmatch(entry.name):
        raise entry.fault("has a name that is built in; give it another")
    DEFINED[entry.name] = UserInstruction(entry, signature_of(entry))
