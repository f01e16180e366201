"""What docs/languages.md lists is what there is."""

import re
from pathlib import Path

from lexiscope.engine.problems.constants import RANDOM_CONSTANTS
from lexiscope.engine.problems.values import LONGEST, TYPES
from lexiscope.engine.push.heap import MOST_ITEMS, MOST_ON_A_STACK
from lexiscope.engine.push.instructions import FAMILIES, ROWS
from lexiscope.engine.push.outcomes import MOST_CHARACTERS

PAGE = (Path(__file__).parents[3] / "docs" / "languages.md").read_text(encoding="utf-8")
LETTERS = {"D": TYPES, "T": ("exec", *TYPES), "V": [name for name in TYPES if name.startswith("vector")]}


def table(heading):
    """The cells of each row of the table whose first column has this heading."""
    return [row.split("|")[1:-1] for row in PAGE.split(f"\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]]


def quoted(cell):
    return re.findall("`(.+?)`", cell)


def test_every_instruction_is_listed_once():
    listed = []
    for prefixes, words in table("Prefixes"):
        for name in (prefix + word for prefix in quoted(prefixes) for word in quoted(words)):
            letter = next((it for it in LETTERS if it in name), None)
            listed += [name.replace(letter, stack) for stack in LETTERS[letter]] if letter else [name]
    assert sorted(listed) == sorted(ROWS.keys() - {"in", "[]"})


def test_the_families_are_listed():
    listed = {quoted(family)[0]: quoted(words) for family, words in table("Family") if quoted(words)}
    assert {family: {f"{family}_{word}" for word in words} for family, words in listed.items()} == {
        family: set(names) for family, names in FAMILIES.items()
    }


def test_the_random_constants_and_the_limits_are_listed():
    assert set(quoted(table("A constant")[-1][1])) == set(RANDOM_CONSTANTS)
    limits = [LONGEST, MOST_ON_A_STACK, MOST_ITEMS, MOST_CHARACTERS]
    assert [row[1].split()[0] for row in table("Limit")[2:]] == [f"{limit:,}" for limit in limits]
