"""PSB1's problems whose inputs are strings."""

from collections import Counter
from string import ascii_lowercase, ascii_uppercase

from ..answers import lines, printed_float
from ..draws import ANY, PRINTABLE, VISIBLE, CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Sets, Stratum, singly
from .string_edges import EDGES

_SCORES = {"aeilnorstu": 1, "dg": 2, "bcmp": 3, "fhvwy": 4, "k": 5, "jx": 8, "qz": 10}
LETTER_SCORES = {letter: score for letters, score in _SCORES.items() for letter in letters + letters.upper()}
_NO_CAPITALS = "".join(character for character in PRINTABLE if not character.isupper())


def double_letters(text: str) -> str:
    return "".join(character * (3 if character == "!" else 2 if character.isalpha() else 1) for character in text)


def pig_latin(text: str) -> str:
    return " ".join((word if word[0] in "aeiou" else word[1:] + word[0]) + "ay" for word in text.split())


def differences(first: str, second: str) -> str:
    pairs = enumerate(zip(first, second, strict=False))
    return lines(f"{index} {one} {other}" for index, (one, other) in pairs if one != other)


def word_stats(text: str) -> str:
    lengths, sentences = Counter(map(len, text.split())), sum(map(text.count, ".!?"))
    counts = [f"words of length {length}: {lengths[length]}" for length in range(1, max(lengths) + 1)]
    average = printed_float(lengths.total() / sentences)
    return lines([*counts, f"number of sentences: {sentences}", f"average sentence length: {average}"])


def word_lines(text: str, width: int) -> str:
    words = text.split()
    return lines(" ".join(words[start : start + width]) for start in range(0, len(words), width))


def sentence(rng: CaseRng, shortest: int, longest: int) -> str:
    return " ".join(rng.text(ascii_lowercase, shortest, longest, (" ", 0.2)).split())


def spaced_text(rng: CaseRng, shortest: int) -> str:
    return rng.text(PRINTABLE, shortest, 20, (" ", 0.2))


def vowel_text(rng: CaseRng, shortest: int) -> str:
    return rng.text(_NO_CAPITALS, shortest, 20, ("aeiouy", 0.2))


def _three_strings(rng: CaseRng) -> Inputs:
    return tuple(rng.text(ANY, 0, 49) for _ in range(3))


def _two_alike(rng: CaseRng) -> Sets:
    """Edge cases: two of the strings are empty, or the same, and the other stands in each place."""
    pairs = [(usual, rng.text(ANY, 1, 49)) for usual in ("", "", *(rng.text(ANY, 1, 49) for _ in range(3)))]
    return [(*[usual] * place, odd, *[usual] * (2 - place)) for usual, odd in pairs for place in range(3)], ()


def _redrawn(rng: CaseRng, text: str, alphabet: str, share: float) -> str:
    return "".join(rng.choice(alphabet) if rng.chance(share) else character for character in text)


def _similar_strings(rng: CaseRng, shortest: int) -> Inputs:
    text = rng.text(VISIBLE, shortest, 10)
    dropped = rng.choice((0, 0, 0, 1, 1, rng.between(0, len(text))))
    return rng.shuffled([text, _redrawn(rng, text, VISIBLE, 0.4)[: len(text) - dropped]])


def _near_anagrams(rng: CaseRng) -> Inputs:
    whole = rng.text(ascii_lowercase, 1, 20)
    part = "".join(rng.shuffled(_redrawn(rng, whole, ascii_lowercase, 0.1)))[rng.between(0, len(whole) - 1) :]
    return (whole, part) if rng.chance(0.2) else (part, whole)


def _sentences(rng: CaseRng) -> Inputs:
    text = rng.text(VISIBLE, 1, 100, ("\t", 0.02), ("\n", 0.045), (" ", 0.2), (".!?", 0.105))
    if not any(mark in text for mark in ".!?"):
        place = rng.between(0, len(text) - 1)
        text = text[:place] + rng.choice(".!?") + text[place + 1 :]
    return (text,)


def _words_and_width(rng: CaseRng) -> Inputs:
    widths = (*range(1, 11), *range(1, 6), *range(1, 4))
    return rng.text(PRINTABLE, 1, 100, (" ", 0.15), ("\n", 0.05)), rng.choice(widths)


RECIPES = {
    "checksum": Recipe(
        lambda text: "Check sum is " + chr(32 + sum(map(ord, text)) % 64),
        "printed",
        "checksum",
        EDGES["checksum"],
        [
            Stratum(55, 500, lambda rng: (rng.text(ANY, 2, 2),)),
            Stratum(50, 500, lambda rng: (rng.text(ANY, 3, 3),)),
            Stratum(89, 1000, lambda rng: (rng.text(ANY, 2, 50),)),
        ],
        types=("string",),
    ),
    "compare-string-lengths": Recipe(
        lambda first, second, third: len(first) < len(second) < len(third),
        "boolean",
        (Term("match"),),
        EDGES["compare-string-lengths"],
        [
            Stratum(3, 100, lambda rng: (rng.text(ANY, 0, 49),) * 3),
            Stratum(25, 200, lambda rng: tuple(sorted(_three_strings(rng), key=len))),
            Stratum(50, 700, _three_strings),
        ],
        types=("string",) * 3,
        dealt=_two_alike,
    ),
    "double-letters": Recipe(
        double_letters,
        "printed",
        (Term("lev"),),
        EDGES["double-letters"],
        [Stratum(68, 1000, lambda rng: (rng.text(ANY, 1, 20),))],
        types=("string",),
    ),
    "pig-latin": Recipe(
        pig_latin,
        "printed",
        (Term("lev"),),
        EDGES["pig-latin"],
        [Stratum(167, 1000, lambda rng: (sentence(rng, 3, 50),))],
        types=("string",),
    ),
    "replace-space-with-newline": Recipe(
        lambda text: (text.replace(" ", "\n"), len(text) - text.count(" ")),
        "printed",
        (Term("lev"), Term("abs", 1, 1000)),
        EDGES["replace-space-with-newline"],
        [Stratum(70, 1000, lambda rng: (spaced_text(rng, 2),))],
        types=("string",),
        further_kinds=("integer",),
    ),
    "scrabble-score": Recipe(
        lambda text: sum(LETTER_SCORES.get(character, 0) for character in text),
        "integer",
        (Term("abs", missing=1000),),
        EDGES["scrabble-score"],
        [Stratum(150, 974, lambda rng: (rng.text(ANY, 2, 20),))],
        types=("string",),
        dealt=lambda _: ((), singly(*ascii_uppercase)),
    ),
    "string-differences": Recipe(
        differences,
        "printed",
        "string-differences",
        EDGES["string-differences"],
        [Stratum(170, 0, lambda rng: _similar_strings(rng, 2)), Stratum(0, 2000, lambda rng: _similar_strings(rng, 1))],
        types=("string",) * 2,
    ),
    "super-anagrams": Recipe(
        lambda part, whole: all(part.count(character) <= whole.count(character) for character in part),
        "boolean",
        (Term("match"),),
        EDGES["super-anagrams"],
        [Stratum(170, 2000, _near_anagrams)],
        types=("string",) * 2,
    ),
    "syllables": Recipe(
        lambda text: f"The number of syllables is {sum(map(text.count, 'aeiouy'))}",
        "printed",
        "syllables",
        EDGES["syllables"],
        [Stratum(83, 1000, lambda rng: (vowel_text(rng, 1),))],
        types=("string",),
    ),
    "word-stats": Recipe(
        word_stats, "printed", "word-stats", EDGES["word-stats"], [Stratum(64, 1000, _sentences)], types=("string",)
    ),
    "x-word-lines": Recipe(
        word_lines,
        "printed",
        "x-word-lines",
        EDGES["x-word-lines"],
        [Stratum(104, 2000, _words_and_width)],
        types=("string", "integer"),
    ),
}
