"""PSB2's problems whose inputs are strings."""

import re
from collections.abc import Callable
from itertools import pairwise
from string import ascii_lowercase, digits

from ..draws import PRINTABLE, VISIBLE, CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Stratum
from .string_edges import EDGES

_PINS = {"X": 10, "/": 10, "-": 0} | {digit: int(digit) for digit in digits}
_PEGS = "BRWYOG"


def bowling_score(game: str) -> int:
    score = 0
    for _ in range(10):
        pins = [_PINS[ball] for ball in game[:3]]
        if game[0] == "X":
            score, game = score + (20 if game[2:3] == "/" else sum(pins)), game[1:]
        else:
            score, game = score + (sum(pins[1:]) if game[1] == "/" else sum(pins[:2])), game[2:]
    return score


def pegs(code: str, guess: str) -> tuple[int, int]:
    black = sum(one == other for one, other in zip(code, guess, strict=True))
    return sum(min(code.count(peg), guess.count(peg)) for peg in set(code)) - black, black


def solve_boolean(expression: str) -> bool:
    value = expression[0] == "t"
    for operator, operand in zip(expression[1::2], expression[2::2], strict=True):
        value = value and operand == "t" if operator == "&" else value or operand == "t"
    return value


def tweet_verdict(tweet: str) -> str:
    if len(tweet) > 140:
        return "Too many characters"
    return f"Your tweet has {len(tweet)} characters" if tweet else "You didn't type anything"


def _filled(length: int, piece: Callable[[], str]) -> str:
    text = ""
    while len(text) < length:
        text += piece()
    return text[:length]


def dashed_words(rng: CaseRng, shortest: int) -> str:
    def word() -> str:
        return rng.text(ascii_lowercase, 1, 5) + ("-" if rng.chance(0.66) else " ")

    return _filled(rng.between(shortest, 20), word).rstrip("- ")


def spaced_words(rng: CaseRng, shortest: int) -> str:
    def word() -> str:
        return rng.text(ascii_lowercase, 1, 8 if rng.chance(0.8) else 16) + " "

    return _filled(rng.between(shortest, 20), word).rstrip()


def _game(rng: CaseRng) -> Inputs:
    def written(*balls: int) -> str:
        is_spare = len(balls) == 2 and sum(balls) == 10 and balls[0] != 10
        return f"{balls[0]}/" if is_spare else "".join("-123456789X"[pins] for pins in balls)

    game = ""
    for _ in range(10):
        first = rng.between(0, 10)
        game += "X" if first == 10 else written(first, rng.between(0, 10 - first))
    return (game + written(*rng.several({"X": 2, "/": 1}.get(game[-1], 0), 0, 10)),)


def _text_and_target(rng: CaseRng, shortest: int, longest: int) -> Inputs:
    length = rng.choice([length for length, weight in enumerate((3, 4, 4, 2, 1, 1), 1) for _ in range(weight)])
    target, share = rng.text(PRINTABLE, length, length), rng.real(0, 0.8)
    text = _filled(rng.between(shortest, longest), lambda: target if rng.chance(share) else rng.choice(PRINTABLE))
    return text, target


def _runs_of_digits(rng: CaseRng) -> Inputs:
    text, share = rng.choice(digits), rng.real()
    for _ in range(rng.between(2, 20) - 1):
        text += text[-1] if rng.chance(share) else rng.choice(digits)
    return (text,)


def _expression(rng: CaseRng) -> Inputs:
    return ("".join(rng.choice("&|" if place % 2 else "tf") for place in range(2 * rng.between(2, 20) - 1)),)


def _cipher(rng: CaseRng) -> Inputs:
    length = rng.between(1, 26)
    plain, coded = ("".join(rng.shuffled(ascii_lowercase)[:length]) for _ in range(2))
    return plain, coded, rng.text(plain, 0, 26)


RECIPES = {
    "bowling": Recipe(
        bowling_score, "integer", (Term("abs"),), EDGES["bowling"], [Stratum(179, 2000, _game)], types=("string",)
    ),
    "camel-case": Recipe(
        lambda text: re.sub("-(.?)", lambda dash: dash[1].upper(), text),
        "string",
        (Term("lev", missing=1e4),),
        EDGES["camel-case"],
        [Stratum(189, 2000, lambda rng: (dashed_words(rng, 1),))],
        types=("string",),
    ),
    "indices-of-substring": Recipe(
        lambda text, target: [start for start in range(len(text)) if text.startswith(target, start)],
        "vector_integer",
        (Term("lev"),),
        EDGES["indices-of-substring"],
        [
            Stratum(40, 1000, lambda rng: _text_and_target(rng, 1, 10)),
            Stratum(140, 1000, lambda rng: _text_and_target(rng, 11, 20)),
        ],
        types=("string",) * 2,
    ),
    "mastermind": Recipe(
        pegs,
        "integer",
        (Term("abs"), Term("abs", 1)),
        EDGES["mastermind"],
        [
            Stratum(10, 200, lambda rng: (rng.text(_PEGS, 4, 4),) * 2),
            Stratum(170, 1800, lambda rng: (rng.text(_PEGS, 4, 4), rng.text(_PEGS, 4, 4))),
        ],
        types=("string",) * 2,
        further_kinds=("integer",),
    ),
    "middle-character": Recipe(
        lambda text: text[(len(text) - 1) // 2 : len(text) // 2 + 1],
        "string",
        (Term("lev", missing=1000),),
        EDGES["middle-character"],
        [Stratum(185, 2000, lambda rng: (rng.text(PRINTABLE, 1, 100),))],
        types=("string",),
    ),
    "paired-digits": Recipe(
        lambda text: sum(int(digit) for digit, following in pairwise(text) if digit == following),
        "integer",
        (Term("abs"),),
        EDGES["paired-digits"],
        [Stratum(160, 2000, _runs_of_digits)],
        types=("string",),
    ),
    "solve-boolean": Recipe(
        solve_boolean,
        "boolean",
        (Term("match"),),
        EDGES["solve-boolean"],
        [Stratum(190, 2000, _expression)],
        types=("string",),
    ),
    "spin-words": Recipe(
        lambda text: " ".join(word[::-1] if len(word) >= 5 else word for word in text.split(" ")),
        "string",
        (Term("lev", missing=1e4),),
        EDGES["spin-words"],
        [Stratum(170, 2000, lambda rng: (spaced_words(rng, 1),))],
        types=("string",),
    ),
    "substitution-cipher": Recipe(
        lambda plain, coded, message: message.translate(str.maketrans(plain, coded)),
        "string",
        (Term("lev", missing=1e4),),
        EDGES["substitution-cipher"],
        [Stratum(190, 2000, _cipher)],
        types=("string",) * 3,
    ),
    "twitter": Recipe(
        tweet_verdict,
        "string",
        (Term("lev", missing=1e4),),
        EDGES["twitter"],
        [Stratum(194, 2000, lambda rng: (rng.text(VISIBLE, 0, 200),))],
        types=("string",),
    ),
}
