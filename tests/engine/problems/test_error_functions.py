from collections import defaultdict
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.errors import InputError
from lexiscope.engine.problems import RECIPES
from lexiscope.engine.problems.error_functions import OWN_TERMS, Expected, default_terms, hash_outcomes, score_outcomes
from lexiscope.engine.problems.float_texts import float_text
from lexiscope.engine.problems.problem import Cases, OutputKind, Problem, Term
from lexiscope.engine.problems.values import Outcomes, Packer
from tests.engine.helpers import conformance_rows
from tests.reference import error_functions as reference
from tests.reference.scoring import edit_distance

LABELS = ("low", "high")


def packed(programs, kinds):
    """From each program's outputs on each case."""
    packer = Packer()

    def pack(value, kind):
        return np.nan if value is None else LABELS.index(value) if kind == "label" else packer.pack(value, kind)

    values = [
        [list(map(pack, case if kinds[1:] else [case], kinds, strict=False)) for case in program]
        for program in programs
    ]
    return Outcomes(np.array(values, np.float64), np.array(packer.items, np.float64))


def errors(terms, kinds, answers, programs, given=0):
    """The cases are scored in the reverse of their order in the problem."""
    cases = Cases.of([(0, given)] * len(answers), answers[::-1], 2)
    problem = Problem(cases, Cases.of([], [], 2), kinds[0], tuple(terms), LABELS, further_kinds=tuple(kinds[1:]))
    scored = score_outcomes(packed(programs, kinds), Expected.of(problem), problem.all_cases[::-1])
    assert np.isfinite(scored).all()
    assert not np.signbit(scored).any()
    return scored.tolist()


ALPHABETS = {
    "printed": "ab\n\x00\x7f7- ",
    "vector_integer": [0, 128, -128, 10**12, *range(1, 100)],
    "vector_float": [0.0, 0.5, 0.25, -0.5, 1e-9, 1e12],
    "vector_boolean": [False, True],
    "vector_string": ["", "a", "ab", "ba", "\x00", "abc"],
}
lengths = st.integers(0, 8) | st.sampled_from([30, 63, 64, 65, 127, 128, 129, 200])


@settings(max_examples=60)
@given(st.sampled_from(list(ALPHABETS)), lengths, st.lists(lengths, min_size=5, max_size=5), st.integers(0, 2**32))
def test_edit_distances_are_those_of_the_textbook_table(kind, common, sizes, seed):
    rng = np.random.default_rng(seed)

    def drawn(size):
        alphabet = ALPHABETS[kind][: rng.choice([2, 4, 200])]
        elements = [alphabet[place] for place in rng.integers(len(alphabet), size=size)]
        return "".join(elements) if kind == "printed" else elements

    start = drawn(common)
    first, second, near, far, long = start + drawn(sizes[0]), drawn(sizes[1]), *map(drawn, sizes[2:])
    outputs = [first, start + near, start + near, None, start + near, far + start, long + far + second, first]
    distinct = {repr(it): it for it in outputs}.values()
    distances = {repr(it): [edit_distance(it or [], answer) for answer in (first, second)] for it in distinct}
    programs = [[output, output] for output in outputs]
    wanted = [[7.5, 7.5] if output is None else distances[repr(output)] for output in outputs]
    assert errors([Term("lev", 0, 7.5)], [kind], [first, second], programs) == wanted
    matches = [[output != first, output != second] for output in outputs]
    assert errors([Term("match")], [kind], [first, second], programs) == matches


@pytest.mark.parametrize("answer", ["Fizz", "0123456789" * 7], ids=len)
def test_the_longest_outputs_are_scored_to_their_end(answer):
    outputs = ["x" * 4999 + answer[-1], "z" * 2500 + answer + "z" * (2500 - len(answer)), answer[::-1].center(5000)]
    wanted = [[edit_distance(output, answer)] for output in outputs]
    assert errors([Term("lev")], ["string"], [answer], [[output] for output in outputs]) == wanted


numbers = st.integers(-5, 5) | st.integers(-(10**12), 10**12)
floats = st.floats(-1, 1) | st.floats(-1e12, 1e12)


@given(numbers, st.none() | numbers, floats, st.none() | floats, st.integers(0, 5))
def test_numbers_are_scored_by_their_difference(whole, given_whole, real, given_real, decimals):
    terms = Term("float", 1, 9, decimals), Term("abs", 0, 77), Term("match", 0)
    assert errors(terms, ["integer", "float"], [(whole, real)], [[(given_whole, given_real)]])[0] == [
        9 if given_real is None else reference.rounded(abs(real - given_real), decimals),
        77 if given_whole is None else abs(whole - given_whole),
        given_whole != whole,
    ]


@given(st.lists(numbers, max_size=6), st.lists(numbers, max_size=6))
def test_vectors_are_scored_by_element_and_by_length(answer, output):
    wanted = sum(abs(a - b) for a, b in zip(answer, output, strict=False)) + 30 * abs(len(answer) - len(output))
    assert errors([Term("vec", 0, 5, 30)], ["vector_integer"], [answer], [[output], [None]]) == [[wanted], [5]]


# The answer, a near miss, and what that costs by default.
NEAR_MISSES = {
    "integer": (5, 7, 2),
    "boolean": (False, True, 1),
    "float": (0.5, 0.50123, 0.0012),
    "char": ("a", "z", 1),
    "string": ("", "ab", 2),
    "vector_integer": ([1, 2], [1, 5, 0], 1003),
    "vector_boolean": ([True, False], [False], 1),
    "vector_float": ([0.5, 1.0], [0.50123, 1.0], 0.0012),
    "vector_string": (["ab", "c"], ["a", "bc"], 2),
    "label": ("high", "low", 1),
    "list": ([1, 23], [12, 3], 2),
    "printed": ("123", "13", 1),
}


def test_every_kind_of_output_has_a_default_error():
    kinds = [kind for literal in get_args(OutputKind) for kind in get_args(literal)]
    answer, near, costs = zip(*(NEAR_MISSES[kind] for kind in kinds), strict=True)
    missing = [1 if kind in ("boolean", "char", "label") else 1e6 for kind in kinds]
    programs = [[answer], [near], [[None] * len(kinds)]]
    assert errors(default_terms(kinds, 1e6), kinds, [answer], programs) == [[0] * len(kinds), list(costs), missing]


@pytest.mark.parametrize("kind", NEAR_MISSES)
def test_equal_outputs_have_equal_hashes_wherever_they_lie(kind):
    one, other, _ = NEAR_MISSES[kind]
    distinct = [(one, one), (one, other), (other, one), (None, one), (one, None), (None, None)]
    first, second = hash_outcomes(packed([distinct, distinct[::-1]], [kind, kind]), [kind, kind])
    assert first.tolist() == second.tolist()[::-1]
    assert np.isfinite(first).all()
    assert len(set(first)) == len(distinct)


def test_hashes_tell_floats_apart_and_take_the_zeros_as_one():
    outcomes = Outcomes(np.array([[[0.0], [-0.0], [0.25], [np.nan], [-np.nan]]]), np.empty(0))
    zero, minus_zero, quarter, none, other_none = hash_outcomes(outcomes, ["float"])[0]
    assert zero == minus_zero != quarter != none == other_none
    assert len(set(hash_outcomes(packed([[[0.25], [0.5]]], ["vector_float"]), ["vector_float"])[0])) == 2


STATS = "words of length 1: 3\nnumber of sentences: 2\naverage sentence length: 1.5"
ANSWERS = {
    "checksum": ["Check sum is N", "Check sum is  "],
    "even-squares": ["4\n16\n36", ""],
    "grade": ["Student has a B grade.", "Student has a F grade."],
    "number-io": ["-12.5", "1.0E-4"],
    "string-differences": ["0 a b\n12 # 7", ""],
    "syllables": ["The number of syllables is 3", "The number of syllables is 12"],
    "word-stats": [STATS, STATS.replace("1.5", "0.3333333333")],
    "x-word-lines": ["a bc d\ne f g\nh i", ""],
}
PARTS = [
    *"\n\n\r\t  -+.047aE",
    "",
    "2147483647",
    "2147483648",
    "9" * 45,
    "1 a b",
    "sentences: ",
    STATS[21:42],
    STATS[44:],
]
edits = st.lists(st.tuples(st.integers(0, 80), st.sampled_from([0, 1, 2, 80]), st.sampled_from(PARTS)), max_size=5)


@pytest.mark.parametrize("name", ANSWERS)
@settings(max_examples=30)
@given(st.lists(edits, min_size=5, max_size=5))
def test_numbers_are_read_from_printed_text_as_regular_expressions_read_them(name, programs):
    def edited(text, changes):
        for back, removed, part in changes:
            place = len(text) - back % (len(text) + 1)
            text = text[:place] + part + text[place + removed :]
        return text

    answers, function = ANSWERS[name], getattr(reference, name.replace("-", "_"))
    outputs = [[edited(answer, changes) for answer in answers] for changes in programs]
    wanted = [[function(*pair, 3) for pair in zip(row, answers, strict=True)] for row in outputs]
    assert np.allclose(errors(OWN_TERMS[name], ["printed"], answers, outputs, 3), np.reshape(wanted, (5, -1)), 1e-12, 0)


@given(st.none() | floats)
def test_wallis_pi_is_scored_by_value_and_by_text(output):
    wanted = reference.wallis_pi(output, 0.78136, None)
    assert errors(OWN_TERMS["wallis-pi"], ["float"], [0.78136], [[output]]) == [wanted]


@pytest.mark.parametrize(
    ("term", "answer", "message"),
    [
        (Term("hamming"), "a", "no error metric 'hamming'; there are abs, "),
        (Term("lev", 1), "a", "output 2, which the problem lacks"),
        (Term("abs"), "a", "abs cannot score an output of the type printed"),
        (Term("grade"), "a", "nothing to compare in the answer 'a'"),
        (Term("lev"), "é", "ASCII"),
        (Term("match"), 5, "5 should be of the type printed"),
    ],
)
def test_a_term_that_does_not_fit_its_problem_is_refused(term, answer, message):
    with pytest.raises(InputError, match=message):
        errors([term], ["printed"], [answer], [["a"]])


def test_every_benchmark_gives_the_errors_that_clojush_gave(shared):
    recorded = defaultdict(list)
    for row in conformance_rows(shared, "benchmark-errors"):
        recorded[row["problem"]].append(row)
    assert len(recorded) == 54
    for name, rows in recorded.items():
        recipe = RECIPES.get(f"psb1-{name}") or RECIPES[f"psb2-{name}"]
        kinds = recipe.kind, *recipe.further_kinds
        answers, outputs = (
            [tuple(row[field]) if recipe.further_kinds else row[field][0] for row in rows]
            for field in ("expected", "actual")
        )
        if kinds == ("printed",):  # the data has numbers where these are to be printed
            answers = [float_text(it) if isinstance(it, float) else str(it) for it in answers]
        types = recipe.types or len(rows[0]["inputs"])
        cases = Cases.of([row["inputs"] for row in rows], answers, types)
        terms = OWN_TERMS.get(recipe.error, recipe.error)
        problem = Problem(
            cases, Cases.of([], [], types), kinds[0], terms, stated_types=recipe.types, further_kinds=kinds[1:]
        )
        scored = score_outcomes(packed([outputs], kinds), Expected.of(problem), problem.all_cases)
        for row, own in zip(rows, scored.reshape(len(rows), -1).tolist(), strict=True):
            assert own == pytest.approx(row["errors"], rel=1e-6, abs=1e-6), row
