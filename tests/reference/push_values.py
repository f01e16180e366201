"""Push's values, and programs as text. A program is an int, a name, a `Literal` or a tuple of programs."""

import math
import re
import struct
from dataclasses import dataclass
from decimal import Decimal

LARGEST = 10**12
ELEMENTS = {f"vector_{name}": name for name in ("integer", "float", "boolean", "string")}
STACKS = ["integer", "boolean", "float", "char", "string", *ELEMENTS]
CHAR_NAMES = {" ": "space", "\n": "newline", "\t": "tab", "\r": "return", "\f": "formfeed", "\b": "backspace"}
ESCAPES = {'"': '"', "\\": "\\", "\n": "n", "\t": "t", "\r": "r", "\f": "f", "\b": "b"}


@dataclass(frozen=True)
class Literal:
    """A float, a char, a string or a vector, whose value is a tuple. The stack of `[]` is None."""

    stack: str | None
    value: object


EMPTY_VECTOR = Literal(None, ())


def literal(stack, value):
    """The atom that puts a value on a stack."""
    if stack == "integer":
        return value
    if stack == "boolean":
        return "true" if value else "false"
    if stack in ELEMENTS:
        return Literal(stack, tuple(value)) if value else EMPTY_VECTOR
    return Literal(stack, value)


def typed(atom):
    """The stack and the value of a literal atom."""
    if isinstance(atom, Literal):
        return atom.stack, atom.value
    return ("integer", atom) if isinstance(atom, int) else ("boolean", atom == "true")


def clamp(value):
    return max(-LARGEST, min(LARGEST, value))


def tame(x):
    return 0.0 if math.isnan(x) or abs(x) < 1e-10 else float(clamp(x))


def single(x):
    return struct.unpack("f", struct.pack("f", x))[0] if abs(x) < 1e38 else x


def integer_in(string):
    """The integer that a string spells, or None."""
    if re.fullmatch(r"[+-]?[0-9]+", string) and -(2**63) <= Decimal(string) < 2**63:
        return int(Decimal(string))
    return None


def float_in(string):
    found = re.fullmatch(r"[\0- ]*([+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)[fFdD]?[\0- ]*", string)
    return float(found[1]) if found else None


def _decimal_text(number):
    if not number:
        return "0.0"
    power = number.adjusted()
    if -3 <= power < 7:
        whole, _, fraction = f"{number:f}".partition(".")
        return f"{whole}.{fraction.rstrip('0') or 0}"
    return f"{_decimal_text(number.scaleb(-power))}E{power}"


def rounded_text(x):
    x = clamp(x)
    places = 10 if abs(x) < 10**5 else 15 - len(str(int(abs(x))))
    return _decimal_text(Decimal(math.floor(x * 10**places + 0.5)).scaleb(-places))


def exact_text(x):
    return _decimal_text(Decimal(repr(x)))


def text(program, float_text=exact_text):
    if isinstance(program, tuple):
        return f"({' '.join(text(element, float_text) for element in program)})"
    match program:
        case Literal("float", x):
            return float_text(x)
        case Literal("char", char):
            return "\\" + CHAR_NAMES.get(char, char)
        case Literal("string", string):
            return '"' + "".join("\\" + ESCAPES[char] if char in ESCAPES else char for char in string) + '"'
        case Literal(stack, elements):
            return f"[{' '.join(text(literal(ELEMENTS[stack], element), float_text) for element in elements)}]"
    return str(program)


def printed_text(item):
    is_bare = isinstance(item, Literal) and item.stack in ("char", "string")
    return item.value if is_bare else text(item, rounded_text)


def _atom(word):
    if word[0] == '"':
        plain = {letter: char for char, letter in ESCAPES.items()}
        return Literal("string", re.sub(r"\\(.)", lambda found: plain[found[1]], word[1:-1]))
    if word[0] == "\\":
        return Literal("char", {name: char for char, name in CHAR_NAMES.items()}.get(word[1:], word[1:]))
    if re.fullmatch(r"-?\d+", word):
        return int(word)
    return Literal("float", float(word) + 0.0) if re.fullmatch(r"-?\d+\.\d+([eE]-?\d+)?", word) else word


def parse(source):
    lists = [[]]
    for word in re.findall(r'"(?:\\.|[^"\\])*"|\\.[a-zA-Z]*|[][()]|[^][()\s]+', source, re.DOTALL):
        if word in ("(", "["):
            lists.append([])
        elif word == ")":
            finished = tuple(lists.pop())
            lists[-1].append(finished)
        elif word == "]":
            pairs = [typed(atom) for atom in lists.pop()]
            lists[-1].append(literal(f"vector_{pairs[0][0]}", [pair[1] for pair in pairs]) if pairs else EMPTY_VECTOR)
        else:
            lists[-1].append(_atom(word))
    [[program]] = lists
    return program
