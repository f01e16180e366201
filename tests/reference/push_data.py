"""The Push instructions that are functions of the top items of the data stacks."""

import math
import operator
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from .push_values import ELEMENTS, LARGEST, STACKS, clamp, float_in, integer_in, literal, printed_text, single, tame

LONGEST = 5000


class Instruction(NamedTuple):
    takes: list[str]
    """The stack of each argument. Of two on one stack, the later is on top."""
    gives: str
    effect: Callable
    """Gives what to push, or None where the instruction does nothing."""


DATA = {}


def many(prefix, takes, gives, **effects):
    """Add instructions whose functions give a list of results."""
    for name, effect in effects.items():
        DATA[f"{prefix}_{name}"] = Instruction(takes.split(), gives, effect)


def add(prefix, takes, gives, after=lambda result: result, **functions):
    """Add instructions whose functions give one result, or None. `after` may also turn a result to None."""

    def effect(function):
        def results(*arguments):
            result = function(*arguments)
            result = None if result is None else after(result)
            return None if result is None else [result]

        return results

    many(prefix, takes, gives, **{name: effect(function) for name, function in functions.items()})


def capped(sequence):
    return sequence if len(sequence) <= LONGEST else None


def truncated_quotient(b, a):
    return abs(b) // abs(a) * (1 if (b < 0) == (a < 0) else -1) if a else None


def integer_power(i, n):
    if i in (0, 1):
        return i
    return 0 if n < 0 else i ** min(n, 50 + n % 2)


def float_remainder(x, y):
    if y == 0:
        return None
    r = x - (math.trunc(x / y) if math.isfinite(x / y) else x / y) * y
    return r if r == 0 or (x > 0) == (y > 0) else r + y


def float_power(x, y):
    if x == 0 or y < -40:
        return 0.0
    if y > 40 and abs(x) >= 2:
        return float(LARGEST if x > 0 or y % 2 == 0 else -LARGEST)
    try:
        return single(tame(math.pow(x, y)))
    except ValueError:
        return 0.0
    except OverflowError:
        return single(-LARGEST if x < 0 and y % 2 else LARGEST)


def times_ten(x, n):
    return max(-sys.float_info.max, min(sys.float_info.max, x * 10.0 ** max(-308, min(308, n)))) + 0.0


def logarithm(function):
    return lambda x: function(x) if x > 0 else -math.inf if x == 0 else math.nan


def float_from(string):
    value = float_in(string)
    return None if value is None else single(value)


def pieces(string):
    stripped = string.strip("\t\n\v\f\r\x1c\x1d\x1e\x1f ")
    return [piece for piece in re.split("[\t-\r ]", stripped) if piece][::-1]


def replaced(s, t, u):
    growth = s.count(t) * (len(u) - len(t))
    return s.replace(t, u) if len(s) + growth <= LONGEST else None


def add_sequence(stack, element, join, **names):
    def each(takes, gives, after=lambda result: result, **functions):
        renamed = {names.get(name, name): function for name, function in functions.items()}
        stacks = [{"v": stack, "e": element, "n": "integer"}[letter] for letter in takes.split()]
        add(stack, " ".join(stacks), gives, after, **renamed)

    def part(v, i, j):
        first = max(i, 0)
        return v[first : max(j, first)]

    def put(v, position, e):
        return join([e if index == position else old for index, old in enumerate(v)])

    each("v v", stack, capped, concat=operator.add)
    each("v e", stack, capped, conj=lambda v, e: v + join([e]))
    each("v n", stack, take=lambda v, n: part(v, 0, n))
    each("v n n", stack, subvec=part)
    each("v", element, first=lambda v: v[0] if v else None, last=lambda v: v[-1] if v else None)
    each("v n", element, nth=lambda v, n: v[n % len(v)] if v else None)
    each("v", stack, rest=lambda v: v[1:], butlast=lambda v: v[:-1])
    each("v", stack, reverse=lambda v: v[::-1], sort=lambda v: join(sorted(v)))
    each("v", "integer", length=len)
    each("v", "boolean", emptyvector=operator.not_)
    each("v e", "boolean", contains=operator.contains)
    each("v e", "integer", indexof=lambda v, e: v.index(e) if e in v else -1, occurrencesof=operator.countOf)
    each("v e n", stack, set=lambda v, e, n: put(v, n % len(v), e) if v else v)
    each("v e e", stack, replace=lambda v, e, f: join([f if old == e else old for old in v]))
    each("v e e", stack, replacefirst=lambda v, e, f: put(v, v.index(e), f) if e in v else v)
    each("v e", stack, remove=lambda v, e: join([old for old in v if old != e]))


for kind in STACKS:
    many(kind, kind, kind, pop=lambda a: [], dup=lambda a: [a, a])
    many(kind, f"{kind} {kind}", kind, swap=lambda b, a: [a, b])
    many(kind, f"{kind} {kind} {kind}", kind, rot=lambda c, b, a: [b, a, c])
    add(kind, f"{kind} {kind}", "boolean", eq=operator.eq)

for kind, limit in [("integer", clamp), ("float", tame)]:
    add(kind, f"{kind} {kind}", kind, limit, add=operator.add, sub=operator.sub, mult=operator.mul)
    add(kind, f"{kind} {kind}", kind, min=min, max=max)
    add(kind, f"{kind} {kind}", "boolean", lt=operator.lt, lte=operator.le, gt=operator.gt, gte=operator.ge)
    add(kind, kind, kind, limit, inc=lambda a: a + 1, dec=lambda a: a - 1, negate=operator.neg, abs=abs)
    add(kind, "boolean", kind, limit, fromboolean=int)
    add(kind, "char", kind, limit, fromchar=ord)
    add("boolean", kind, "boolean", **{f"from{kind}": bool})
    add("char", kind, "char", **{f"from{kind}": lambda number: chr(int(number) % 128)})

add("integer", "integer integer", "integer", clamp, div=truncated_quotient, pow=integer_power)
add("integer", "integer integer", "integer", mod=lambda b, a: b % a if a else None)
add("integer", "float", "integer", fromfloat=int)
add("integer", "string", "integer", clamp, fromstring=integer_in)

add("boolean", "boolean", "boolean", **{"not": operator.not_})
add("boolean", "boolean boolean", "boolean", xor=operator.ne, **{"and": operator.and_, "or": operator.or_})
add("boolean", "boolean boolean", "boolean", invert_first_then_and=lambda q, p: q and not p)
add("boolean", "boolean boolean", "boolean", invert_second_then_and=lambda q, p: p and not q)

add("float", "float float", "float", tame, div=lambda x, y: x / y if y else None, mod=float_remainder, pow=float_power)
add("float", "float", "float", tame, square=lambda x: x * x, sqrt=lambda x: math.sqrt(x) if x >= 0 else math.nan)
add("float", "float", "float", tame, floor=math.floor, ceiling=math.ceil)
add("float", "float", "float", tame, sin=math.sin, cos=math.cos, tan=math.tan, arctan=math.atan)
add("float", "float", "float", tame, arcsin=lambda x: math.asin(x) if abs(x) <= 1 else math.nan)
add("float", "float", "float", tame, arccos=lambda x: math.acos(x) if abs(x) <= 1 else math.nan)
add("float", "float", "float", tame, log10=logarithm(math.log10), log2=logarithm(lambda x: math.log(x) / math.log(2)))
add("float", "float float", "float", tame, pdiv=lambda x, y: x / y if y else 1.0)
add("float", "float", "float", tame, exp=lambda x: math.exp(min(x, 100)), ln=lambda x: math.log(abs(x)) if x else 0.0)
add("float", "float integer", "float", times10=times_ten)
add("float", "integer", "float", frominteger=float)
add("float", "string", "float", tame, fromstring=float_from)

add("char", "char", "boolean", isletter=str.isalpha, isdigit=str.isdigit, iswhitespace=lambda c: c in " \t\n")
add("char", "char", "char", uppercase=str.upper, lowercase=str.lower)
many("char", "string", "char", allfromstring=lambda s: list(s[::-1]))

for kind in ("integer", "float", "boolean", "char"):
    add("string", kind, "string", **{f"from{kind}": lambda value, kind=kind: printed_text(literal(kind, value))})
many("string", "string", "string", parse_to_chars=lambda s: list(s[::-1]), split=pieces)
add("string", "string", "string", uppercase=str.upper, lowercase=str.lower, capitalize=str.capitalize)
add("string", "string string", "boolean", includes=operator.contains)
add("string", "string string", "integer", indexof=lambda s, t: s.index(t) if t in s else None)
add(
    "string",
    "string string string",
    "string",
    capped,
    replace=replaced,
    replacefirst=lambda s, t, u: s.replace(t, u, 1),
)
add("string", "char", "integer", bowling_atoi=({str(n): n for n in range(1, 10)} | {"X": 10, "/": 10, "-": 0}).get)

CHAR_WORDS = ["conj", "contains", "indexof", "occurrencesof", "set", "replace", "replacefirst", "remove"]
add_sequence(
    "string",
    "char",
    "".join,
    subvec="substring",
    emptyvector="emptystring",
    **{word: f"{word}char" for word in CHAR_WORDS},
)
for kind, element in ELEMENTS.items():
    add_sequence(kind, element, tuple)
    many(kind, kind, element, pushall=lambda v: list(v[::-1]))
