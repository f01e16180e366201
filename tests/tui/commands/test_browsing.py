"""`list` and `show`, and what every command does with a bad scenario."""

import tomllib
from pathlib import Path

import pytest


def test_list_names_the_built_in_scenarios(lexiscope):
    names = [entry["name"] for entry in lexiscope("list", "--json").json["scenarios"]]
    assert {"change-no-simp", "change-simp-1"} <= set(names)
    assert set(names) <= set(lexiscope("list").out.split())


def test_list_gives_each_suite_a_block(lexiscope):
    blocks = [block.splitlines() for block in lexiscope("list").out.split("\n\n")]
    assert [len(block) - 1 for block in blocks if "PSB" in block[0]] == [29, 25]
    assert not any("psb" in line for line in blocks[0])


def test_what_show_prints_is_the_same_scenario(lexiscope):
    shown = lexiscope("show", "change-simp-1", "--seed", 7, "--set", "population=50", "--set", "sampling.scheme=cohort")
    document = tomllib.loads(shown.out)
    assert (document["seed"], document["population"], document["sampling"]["scheme"]) == (7, 50, "cohort")
    Path("mine.toml").write_text(shown.out, encoding="utf-8")
    assert lexiscope("show", "mine.toml") == shown
    assert lexiscope("show", "mine.toml", "--json").json == document


@pytest.mark.parametrize("title", ["[bold]x[/]", "<b>x</b>", "bell\a \x1b[31m \x85 é"])
def test_a_title_stays_text(lexiscope, title):
    Path("mine.toml").write_text(
        f'title = "{"".join(f"{chr(92)}u{ord(letter):04x}" for letter in title)}"\nproblem.name = "change"'
    )
    shown = lexiscope("show", "mine.toml").out
    assert "\x1b" not in shown
    assert tomllib.loads(shown)["title"].replace("\ufffd", "\x85") == title


@pytest.mark.parametrize("command", [["show"], ["run"], ["eval", "p.txt", "--scenario"], ["simplify", "p.txt", "-s"]])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'problem.name = "change"\npopulation = = 5', ["TOML", "line 2"]),
        (b'problem.name = "change"\npopulaton = 5', ["'populaton'", "'population'"]),
        (b'problem.name = "change"\n[sampling]\nrate = 10', ["sampling.rate", "0.1"]),
        (b"", ["problem"]),
        (b"\xff\x81\x00", ["UTF-8"]),
    ],
)
def test_a_bad_scenario_file_is_refused_and_nothing_is_written(lexiscope, command, content, words):
    Path("bad.toml").write_bytes(content)
    Path("p.txt").write_text("7")
    lexiscope(*command, "bad.toml").assert_refused("bad.toml", *words)
    assert {path.name for path in Path().iterdir()} == {"bad.toml", "p.txt"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["change-simp1"], ["'change-simp-1'"]),
        (["missing.toml"], ["missing.toml", "No such file"]),
        (["change-simp-1", "--set", "population"], ["--set", "KEY=VALUE"]),
        (["change-simp-1", "--set", "population=many"], ["population", "'many'"]),
        (["change-simp-1", "--seed", "-1"], ["seed"]),
    ],
)
def test_bad_arguments_are_refused(lexiscope, arguments, words):
    lexiscope("show", *arguments, "--json").assert_refused(*words)


@pytest.mark.parametrize("arguments", [["frobnicate"], ["run"], ["run", "change-simp-1", "--threads", "0"]])
def test_bad_usage_exits_with_2(lexiscope, arguments):
    outcome = lexiscope(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
