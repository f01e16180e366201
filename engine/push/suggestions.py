"""What an unknown word was meant to be, above all in a program that was written for Propeller or pyshgp."""

import re
from collections.abc import Collection

from ..errors import excerpt, unknown

# These apply in order. What then still differs from Clojush's names is only underscores and stars.
_RESPELLINGS = {
    r"^:": "",
    # pyshgp
    r"(?<![a-z])int(?![a-z])": "integer",
    r"(?<![a-z])bool(?![a-z])": "boolean",
    r"(?<![a-z])str(?![a-z])": "string",
    r"_is_empty": "_empty",
    r"_dup_top_n$": "_dup_items",
    r"_ascii": "",
    r"^chars_from": "char_allfrom",
    r"^char_from_(first|last|nth)_char$": r"string_\1",
    r"_head$": "_take",
    r"_append_char$": "_conjchar",
    r"^string_set_nth$": "string_setchar",
    r"_set_nth$": "_set",
    r"(_replace|_remove)_all": r"\1",
    r"^(string_(contains|index_of|replace|replace_first))_string$": r"\1",
    # Propeller
    r"_subtract$": "_sub",
    r"_quot$": "_div",
    r"_substr$": "_substring",
    r"_occurencesof": "_occurrencesof",
    r"^string_contains$": "string_includes",
    r"^(.+)_print$": r"print_\1",
    r"^string_iterate$": "exec_string_iterate",
    r"^(vector_.+)_iterate$": r"exec_do*\1",
}


def _letters(name: str) -> str:
    return re.sub("[_*]", "", name)


def unknown_instruction(word: str, known: Collection[str]) -> str:
    """The nearest spelling alone would mislead: Propeller's `string_contains` is not `string_containschar`."""
    name = re.sub(r"^input_([0-9]{1,6})$", lambda found: f"in{int(found[1]) + 1}", word[:100])
    for theirs, ours in _RESPELLINGS.items():
        name = re.sub(theirs, ours, name)
    if meant := {_letters(each): each for each in known}.get(_letters(name)):
        return f"unknown instruction {excerpt(word)}; did you mean {meant!r}?"
    return unknown("instruction", word, known)
