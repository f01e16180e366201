"""The errors of the PSB1 problems that look inside their outputs, by regular expressions."""

import math
import re

from .push_values import float_in, rounded_text, single
from .scoring import edit_distance


def rounded(number, decimals):
    return math.floor(number * 10**decimals + 0.5) / 10**decimals


def lines(text):
    return text.rstrip("\n").split("\n") if text.strip("\n") else []


def words(text):
    return re.findall(r"\S+", text, re.ASCII)


def off_by(wanted, numeral, otherwise):
    return abs(wanted - int(numeral)) if numeral and -(2**31) <= int(numeral) < 2**31 else otherwise


def found(pattern, text):
    return match[1] if (match := re.search(pattern, text, re.ASCII)) else None


def checksum(actual, expected, given):
    return [edit_distance(actual, expected), abs(ord(actual[-1]) - ord(expected[-1])) if actual else 1000]


def even_squares(actual, expected, given):
    wanted = [int(line) for line in lines(expected)]
    good = [line for line in lines(actual) if re.fullmatch(r"-?[0-9]+", line)]
    counts = abs(len(wanted) - len(good)) + len(lines(actual)) - len(good)
    values = sum(off_by(number, line, 100) for number, line in zip(wanted, good + [None] * len(wanted), strict=False))
    return [edit_distance(actual, expected), counts, values]


def grade(actual, expected, given):
    letter = found(r"\AStudent has a ([^\n\r]) grade[^\n\r]\n?\Z", actual)
    return [edit_distance(actual, expected), abs(ord(letter) - ord(expected[14])) if letter else 1000]


def number_io(actual, expected, given):
    number = float_in(actual)
    difference = 1000 if number is None else min(1000, abs(float(expected) - number))
    return [rounded(difference, 4), edit_distance(actual, expected)]


def string_differences(actual, expected, given):
    counts = [sum(bool(found(r"\A(\d+) \S \S\Z", line)) for line in lines(text)) for text in (actual, expected)]
    return [edit_distance(actual, expected), abs(counts[0] - counts[1])]


def syllables(actual, expected, given):
    numeral = found(r"(?:\A|\s)([-+]?\d+)\s*\Z", actual)
    return [edit_distance(actual, expected), off_by(int(words(expected)[-1]), numeral, 1000)]


def wallis_pi(actual, expected, given):
    if actual is None:
        return [10**6, 14]
    number = rounded(actual, 5)
    return [single(abs(expected - number)), edit_distance(rounded_text(number), rounded_text(expected))]


def word_stats(actual, expected, given):
    sentences, wanted_sentences = (found(r"number of sentences: (-?\d+)", text) for text in (actual, expected))
    mean, wanted_mean = (found(r"average sentence length: (-?\d+\.\d+)", text) for text in (actual, expected))
    is_number = mean and abs(float(mean)) < 3e38
    return [
        edit_distance(actual, expected),
        off_by(int(wanted_sentences), sentences, 10**4),
        rounded(abs(single(float(wanted_mean)) - single(float(mean))), 4) if is_number else 10**4,
    ]


def x_word_lines(actual, expected, given):
    lengths, wanted = ([max(len(words(line)), 1) for line in lines(text) or [""]] for text in (actual, expected))
    misfit = sum(abs(given - length) for length in lengths[:-1]) + abs(lengths[-1] - wanted[-1])
    return [edit_distance(actual, expected), abs(actual.count("\n") - expected.count("\n")), misfit]
