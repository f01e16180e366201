"""What Push's instructions on strings and vectors give, as expressions, and how it writes and reads values."""

import math
from collections.abc import Callable

from ....problems.values import ELEMENTS, LONGEST
from ....push.operations import Op
from ..expressions import Bounds, Expression, Operation, constant
from ..operations import ADD, EQUAL, LENGTH, LESS, MAX, NOT, sum_bounds
from .scalars import CLAMP, LIMITS, LOWER, ONE, SINGLE_HELPER, TAME_HELPER, UPPER, ZERO, Rows

_REPLACED_ONCE = """
def replaced_once(items, old, new):
    return [new if old in items and place == items.index(old) else it for place, it in enumerate(items)]
"""
_PUT = """
def put(items, one, place):
    return items and items[: place % len(items)] + one + items[place % len(items) + 1 :]
"""
_WORDS = r"""
def words(text):
    spaced = text.strip().translate(dict.fromkeys(range(9, 14), ' '))
    return [word for word in spaced.split(' ') if word]
"""
_FLOAT_TEXT = """
def float_text(x):
    x = max(-1e12, min(x, 1e12))
    places = 10 if abs(x) < 1e5 else 15 - len(str(int(abs(x))))
    scaled = math.floor(x * 10**places + 0.5)
    power = len(str(abs(scaled))) - 1 - places
    power = power if scaled and not -3 <= power < 7 else 0
    whole, part = divmod(abs(scaled), 10 ** (places + power))
    decimals = str(part).zfill(places + power).rstrip('0') or '0'
    return '-' * (scaled < 0) + f'{whole}.{decimals}' + (f'E{power}' if power else '')
"""
_QUOTED = r"""
def quoted(text):
    escapes = {ord(char): '\\' + letter for char, letter in zip('"\\\n\t\r\f\b', '"\\ntrfb')}
    return '"' + text.translate(escapes) + '"'
"""
_IS_INTEGER = """
def spells_integer(text):
    digits = text[text[:1] in '+-' :]
    return digits.isdigit() and len(digits.lstrip('0')) < 20 and -2**63 <= read_integer(text) < 2**63
"""
_READ_INTEGER = """
def read_integer(text):
    return int(text.lstrip('+-0') or 0) * (-1 if text[0] == '-' else 1)
"""
_READ_FLOAT = """
def read_float(text):
    text = text.strip(bytes(range(33)).decode())
    text = text[:-1] if text.endswith(tuple('fFdD')) else text
    try:
        return tame(single(max(-2e12, min(float(text), 2e12)))) if set(text) <= set('0123456789+-.eE') else None
    except ValueError:
        return None
"""


def _joined(a: Expression, b: Expression) -> Expression | None:
    if (a.is_constant and not a.detail) or (b.is_constant and not b.detail):
        return a if b.is_constant and not b.detail else b if b.kind != "char" else None
    if a.operation is JOIN and a.operands[1].is_constant and b.is_constant:
        return JOIN(a.operands[0], JOIN(a.operands[1], b))
    return LIST(*a.operands, *b.operands) if a.operation is b.operation is LIST else None


def usual_bounds(kind: str) -> Bounds:
    """Of any element of that type."""
    return Bounds(0, LONGEST) if kind in ELEMENTS else {"boolean": Bounds(0, 1), "char": Bounds(1, 1)}.get(kind, LIMITS)


def _no_longer(a: Bounds, *_: Bounds) -> Bounds:
    return Bounds(0, a.high)


def _as_long(a: Bounds, *_: Bounds) -> Bounds:
    return a


def _position(a: Bounds, *_: Bounds) -> Bounds:
    return Bounds(-1, a.high)


def _either(name: str, for_strings: str, for_vectors: str, *helpers: str) -> Callable[..., Expression]:
    """An operation that Python spells differently for the two, and that makes nothing longer."""
    on_strings = Operation(name, for_strings, bounds=_no_longer)
    on_vectors = Operation(name, for_vectors, helpers=helpers, bounds=_no_longer)
    return lambda a, *others: (on_strings if a.kind == "string" else on_vectors)(a, *others)


def _element(name: str, python: str) -> Callable[..., Expression]:
    operations = {
        kind: Operation(name, python, kind, bounds=lambda *_, kind=kind: usual_bounds(kind), is_partial=True)
        for kind in ELEMENTS.values()
    }
    return lambda a, *others: operations[ELEMENTS[a.kind]](a, *others)


JOIN: Operation = Operation(
    "join", "{0} + {1}", lambda a, _: "string" if a.kind == "char" else a.kind, fold=_joined, bounds=sum_bounds
)
LIST: Operation = Operation("list", "[{all}]", lambda a, *_: f"vector_{a.kind}", bounds=lambda *them: (len(them),) * 2)
DROP: Operation = Operation(
    "drop",
    "{0}[{1}:]",
    fold=lambda a, count: DROP(a.operands[0], ADD(a.operands[1], count)) if a.operation is DROP else None,
    bounds=lambda a, count: (max(a.low - count.high, 0), max(a.high - count.low, 0)),
)
"""The count is never negative."""
ELEMENT = _element("element", "{0}[{1}]")
_NTH = _element("nth", "{0}[{1} % len({0})]")
_TAKE = Operation("take", "{0}[:{1}]", bounds=_no_longer)
_SLICE = Operation("slice", "{0}[{1}:{2}]", bounds=_no_longer)
_SET = Operation("set", "put({0}, {1}, {2})", helpers=(_PUT,), bounds=_as_long)
_IN = Operation("contains", "{1} in {0}", "boolean")
_FIND = Operation("find", "{0}.find({1})", "integer", bounds=_position)
_INDEX = Operation("index", "{0}.index({1}) if {1} in {0} else -1", "integer", bounds=_position)
_STRING = Operation("string", "str({0})", "string", bounds=lambda _: (1, 1))
_SUBSTITUTE = Operation(
    "substitute", "{0}.replace({1}, {2})", bounds=lambda a, _, new: (0, (a.high + 1) * (min(new.high, LONGEST) + 1))
)
_SUBSTITUTE_FIRST = Operation(
    "substitute first", "{0}.replace({1}, {2}, 1)", bounds=lambda a, _, new: (0, a.high + new.high)
)
_INTEGER_IN = Operation("read integer", "read_integer({0})", "integer", (_READ_INTEGER,), is_partial=True)
_FLOAT_HELPERS = TAME_HELPER, SINGLE_HELPER, _READ_FLOAT
_TEXTS = {
    "integer": ("str({0})", 14, ()),
    "boolean": ("str({0}).lower()", 5, ()),
    "float": ("float_text({0})", 20, (_FLOAT_TEXT,)),
    "string": ("quoted({0})", math.inf, (_QUOTED,)),
}
_LITERAL_TEXTS = {
    kind: Operation("text", python, "string", helpers, bounds=lambda _, most=most: (1, most))
    for kind, (python, most, helpers) in _TEXTS.items()
} | {
    f"vector_{kind}": Operation(
        "text", f"'[' + ' '.join({python.format('_it')} for _it in {{0}}) + ']'", "string", helpers
    )
    for kind, (python, _, helpers) in _TEXTS.items()
}


def text_of(value: Expression) -> Expression:
    """As it is printed."""
    return value if value.kind in ("char", "string") else _LITERAL_TEXTS[value.kind](value)


def _one(element: Expression) -> Expression:
    return element if element.kind == "char" else LIST(element)


def is_longer(sequence: Expression, length: int) -> Expression:
    """`length` is not negative."""
    if sequence.operation is DROP and sequence.operands[1].is_constant:
        sequence, length = sequence.operands[0], length + sequence.operands[1].detail
    return LESS(constant(length), LENGTH(sequence))


RESULTS: Rows = {
    Op.PUSH_ALL: lambda a: a,
    Op.CHARS: Operation("chars", "list({0})", "vector_string", bounds=_as_long),
    Op.SPLIT: Operation("words", "words({0})", "vector_string", (_WORDS,), bounds=_no_longer),
    Op.LENGTH: LENGTH,
    Op.IS_EMPTY: lambda a: NOT(is_longer(a, 0)),
    Op.FIRST: lambda a: ELEMENT(a, ZERO),
    Op.LAST: lambda a: ELEMENT(a, constant(-1)),
    Op.NTH: _NTH,
    Op.TAKE: lambda a, count: _TAKE(a, MAX(count, ZERO)),
    Op.SUBVEC: lambda a, start, stop: _SLICE(a, MAX(start, ZERO), MAX(stop, ZERO)),
    Op.REST: lambda a: DROP(a, ONE),
    Op.BUTLAST: lambda a: _TAKE(a, constant(-1)),
    Op.SAME: EQUAL,
    Op.CONTAINS: _IN,
    Op.INDEXOF: lambda a, b: (_FIND if a.kind == "string" else _INDEX)(a, b),
    Op.OCCURRENCES: Operation("count", "{0}.count({1})", "integer", bounds=_no_longer),
    Op.INCLUDES: _IN,
    Op.FIND: _FIND,
    Op.READ_INTEGER: lambda a: CLAMP(_INTEGER_IN(a)),
    Op.READ_FLOAT: Operation("read float", "read_float({0}) or 0.0", "float", _FLOAT_HELPERS, bounds=lambda _: LIMITS),
    Op.CONCAT: JOIN,
    Op.CONJ: lambda a, b: JOIN(a, _one(b)),
    Op.SET: lambda a, b, place: _SET(a, _one(b), place),
    Op.SORT: _either("sort", "''.join(sorted({0}))", "sorted({0})"),
    Op.REVERSE: Operation("reverse", "{0}[::-1]", bounds=_as_long),
    Op.REPLACE: _either("replace", "{0}.replace({1}, {2})", "[{2} if _it == {1} else _it for _it in {0}]"),
    Op.REPLACE_FIRST: _either(
        "replace first", "{0}.replace({1}, {2}, 1)", "replaced_once({0}, {1}, {2})", _REPLACED_ONCE
    ),
    Op.REMOVE: _either("remove", "{0}.replace({1}, '')", "[_it for _it in {0} if _it != {1}]"),
    Op.UPPERCASE: UPPER,
    Op.LOWERCASE: LOWER,
    Op.CAPITALIZE: Operation("capitalize", "{0}.capitalize()", bounds=_as_long),
    Op.SUBSTITUTE: _SUBSTITUTE,
    Op.SUBSTITUTE_FIRST: _SUBSTITUTE_FIRST,
    Op.TEXT: lambda a: _STRING(a) if a.kind == "char" else text_of(a),
}
"""From an instruction's arguments, deepest first. One that pushes many items has them in a sequence."""


CONDITIONS: Rows = {
    **dict.fromkeys((Op.FIRST, Op.LAST, Op.NTH), lambda a, *_: is_longer(a, 0)),
    **{
        op: lambda *operands, op=op: NOT(is_longer(RESULTS[op](*operands), LONGEST))
        for op in (Op.CONCAT, Op.CONJ, Op.SUBSTITUTE, Op.SUBSTITUTE_FIRST)
    },
    Op.FIND: _IN,
    Op.READ_INTEGER: Operation("spells integer", "spells_integer({0})", "boolean", (_READ_INTEGER, _IS_INTEGER)),
    Op.READ_FLOAT: Operation("spells float", "read_float({0}) is not None", "boolean", _FLOAT_HELPERS),
}
"""Unless this holds, the instruction does nothing."""
