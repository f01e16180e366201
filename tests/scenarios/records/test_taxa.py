import csv
import io
import json
from pathlib import Path

import pytest

from lexiscope.scenarios import Run
from lexiscope.scenarios.runs.taxa import exported_phylogeny


def taxa_of(run, frame):
    return {int(row["id"]): row for row in csv.DictReader(io.StringIO(exported_phylogeny(run, frame)))}


@pytest.mark.parametrize("name", ["median-cohort", "change-simp-1"])
def test_a_taxon_has_the_size_and_error_of_its_members(recorded, name):
    folder, frames = recorded(name)
    run = Run.open(folder, threads=1)
    taxa, seen = taxa_of(run, run.frame_at(9)), set()
    for frame in frames[:11]:  # the taxa that generation 9 founds have their first members in the next
        programs, ids = frame.generation.programs, frame.tree.ids[frame.tree.programs].tolist()
        results = run.scenario.evaluate([programs[row] for row in range(len(programs))])
        for taxon, size, error in zip(ids, results.sizes, results.total_errors, strict=True):
            if taxon in taxa:
                assert (taxa[taxon]["size"], taxa[taxon]["total_error"]) == (str(size), str(error))
                seen.add(taxon)
    assert seen == set(taxa) and any(row["num_orgs"] == "0" for row in taxa.values())


def test_an_old_record_has_them_too():
    run = Run.open(Path(__file__).parent / "format-1")
    assert all(
        row["size"] and row["total_error"] for row in taxa_of(run, run.latest).values() if row["num_orgs"] != "0"
    )


def test_a_run_that_cannot_be_made_again_has_them_for_its_living_taxa(recorded):
    folder, _ = recorded()
    whole = taxa_of(run := Run.open(folder), run.latest)
    manifest = folder / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"stream_version": 0}))
    taxa = taxa_of(run := Run.open(folder), run.latest)
    dead = {taxon for taxon, row in taxa.items() if row["num_orgs"] == "0"}
    assert dead and all(taxa[taxon]["size"] == taxa[taxon]["total_error"] == "" for taxon in dead)
    assert all(taxa[taxon]["total_error"] == whole[taxon]["total_error"] for taxon in taxa.keys() - dead)
    assert run.errors_table()["generation"].unique().tolist() == [4, 9, 12]
    (folder / "tree.csv").write_text(exported_phylogeny(run, run.latest))
    tree = pytest.importorskip("phylotrackpy.systematics").Systematics(str)
    tree.load_from_file(str(folder / "tree.csv"), "id", False, True)
    assert tree.get_num_active() == len(taxa) - len(dead)
