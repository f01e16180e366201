"""The docs' examples run, and their links lead somewhere."""

import re
import runpy
import shlex
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest

from lexiscope.scenarios import load
from lexiscope.scenarios.reports.parts import Picture
from lexiscope.scenarios.studies import pools
from tests.scenarios.studies.helpers import here
from tests.tui.commands.conftest import lexiscope  # noqa: F401

ROOT = Path(__file__).parents[1]
WITH_EXAMPLES = ["explaining", "commands", "fitting", "languages", "own-problems", "python", "records", "scenarios"]


def blocks_of(name):
    """The language, the file name if there is one, and the text of each example."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", (ROOT / "docs" / f"{name}.md").read_text(), re.M | re.S)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_run_in_order(lexiscope, name):  # noqa: F811
    blocks = blocks_of(name)
    namespace = {}
    assert blocks
    for language, file_name, text in blocks:
        if file_name:
            Path(file_name).write_text(text)
        elif language == "python":
            if "phylotrackpy" in text:
                pytest.importorskip("phylotrackpy", reason="it needs the group phylotrack")
            exec(text, namespace)
        elif language == "toml":
            load(tomllib.loads(text))
        elif language == "sh":
            for line in text.splitlines():
                outcome = lexiscope(*shlex.split(line)[1:])
                assert outcome.status == 0, f"{line}\n{outcome.err}"


@pytest.mark.slow
def test_the_examples_of_plugins_run_in_order(lexiscope):  # noqa: F811
    test_the_examples_run_in_order(lexiscope, "plugins")


@pytest.mark.slow
def test_the_examples_of_studies_run_at_a_small_size(lexiscope, monkeypatch):  # noqa: F811
    monkeypatch.setattr(Picture, "pdf", b"")
    small = shlex.split("--replicates 2 --jobs 1 --set population=30 --set stop.generations=2")
    blocks = [(language, text) for language, _, text in blocks_of("studies") if not re.search("dask|sbatch", text)]
    assert [language for language, _ in blocks] == ["sh", "toml", "sh", "python"]
    commands, study, splitting, script = (text for _, text in blocks)
    Path("mine.toml").write_text(study)
    for line in [*commands.splitlines(), "lexiscope study mine.toml"]:
        # `open` needs a terminal, and `show` loads the same run.
        _, command, *arguments = shlex.split(line.replace("lexiscope open", "lexiscope show"), comments=True)
        outcome = lexiscope(command, *arguments, *(small if command == "study" else ()))
        assert outcome.status == 0, f"{line}\n{outcome.err}"
    Path("runs.csv").write_text("condition,population,solved\nstandard,200,1\nstandard,1000,0\n")
    assert lexiscope(*shlex.split(splitting)[1:]).status == 0
    exec(script, {})


def test_the_tour_prints_what_it_quotes(lexiscope, monkeypatch):  # noqa: F811
    monkeypatch.setattr(pools, "local_pool", lambda jobs: nullcontext(here))
    monkeypatch.setattr(Picture, "svg", "")
    monkeypatch.setattr(Picture, "pdf", b"")
    seen = ""
    for language, file_name, text in blocks_of("tour"):
        if file_name:
            Path(file_name).write_text(text)
        elif language == "text":
            assert set(text.splitlines()) <= set(seen.splitlines())
        else:
            # `open` needs a terminal, and `show` loads the same run.
            commands = text.replace("lexiscope open", "lexiscope show").splitlines()
            outcomes = [lexiscope(*shlex.split(line)[1:]) for line in commands]
            assert not any(outcome.status for outcome in outcomes), outcomes
            seen = "".join(outcome.err + outcome.out for outcome in outcomes)
            seen += "".join(Path(name).read_text() for name in re.findall(r"--source (\S+)", text))


def test_the_tutorial_leads_to_its_table(lexiscope, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setattr(pools, "local_pool", lambda jobs: nullcontext(here))
    monkeypatch.setattr(Picture, "svg", "")
    monkeypatch.setattr(Picture, "pdf", b"")
    monkeypatch.syspath_prepend(tmp_path)
    options = {
        "run": shlex.split("--set population=30 --set stop.generations=2"),
        "study": shlex.split("--problem smallest --replicates 2 --set stop.generations=10"),
    }
    for language, file_name, text in blocks_of("tutorial"):
        if file_name:
            Path(file_name).write_text(text)
        elif language == "python":
            exec(text, {})
        elif language == "latex":
            assert all(Path("studies/glance/report", name).exists() for name in re.findall(r"{(\S+\.\w+)}", text))
        else:
            for _, command, *arguments in map(shlex.split, text.splitlines()):
                outcome = lexiscope(command, *arguments, *options.get(command, ()))
                assert outcome.status == 0, outcome.err
    header = Path("studies/glance/report/success.md").read_text(encoding="utf-8").splitlines()[0]
    assert "".join(header.split()) in "".join((ROOT / "docs/tutorial.md").read_text(encoding="utf-8").split())


@pytest.mark.slow
def test_the_examples_of_the_suites_run_at_a_small_size(lexiscope):  # noqa: F811
    small = shlex.split("--set population=10 --set stop.generations=0 --set simplification.final_steps=5")
    options = {"run": small, "study": [*small, "--replicates", "2", "--jobs", "1"]}
    for line in blocks_of("suites")[0][2].splitlines():
        _, command, *arguments = shlex.split(line, comments=True)
        outcome = lexiscope(command, *arguments, *options.get(command, ()))
        assert outcome.status == 0, f"{line}\n{outcome.err}"


@pytest.mark.slow
def test_the_exercise_for_a_class_has_a_fault_and_an_answer(lexiscope):  # noqa: F811
    for _, file_name, text in blocks_of("teaching"):
        if file_name:
            Path(file_name).write_text(text)
    scenario = load("distance.csv")
    given, answer = scenario.evaluate([Path(name).read_text() for name in ("distance.txt", "answer.txt")]).errors
    assert any(given) and not any(answer)
    assert lexiscope("run", "distance.csv", "--seed", "3", "--out", "week-1").status == 0


def test_the_page_of_keys_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs" / "make_keys.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


def test_links_lead_to_files_and_headings():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], page.name
