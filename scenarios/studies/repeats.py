"""Makes finished runs again before a study adds to them, as no hash covers a plugin's libraries and data files."""

from collections.abc import Collection

from ..loading import load
from ..records.study_folder import StudyRow
from .evolving import EvolutionTrial
from .jobs import ReplicateJob, pack
from .writer import StudyWriter

_UNMEASURED = {"every": 0, "specialists": False, "diversity": False, "phylogeny": False}


def runs_to_repeat(writer: StudyWriter, growing: Collection[str]) -> list[StudyRow]:
    """For each growing condition with plugins, one of its runs. A new one needs a run with each of its plugins."""
    conditions, longest = writer.manifest.conditions, {}
    # A short run proves less: one solved in generation 0 does not depend on selection at all.
    for row in sorted(writer.rows.values(), key=lambda row: row.get("last_generation", 0)):
        longest[row["condition"]] = row
    chosen = {name for name in growing if name in longest and conditions[name].plugins}
    for name in sorted(growing):
        for key, plugin in conditions[name].plugins.items():
            users = [it for it in longest if conditions[it].plugins.get(key, {}).get("name") == plugin["name"]]
            if chosen.isdisjoint(users):
                chosen.update(users[:1])
    return [StudyRow(writer.folder, writer.manifest, longest[name]) for name in sorted(chosen)]


def repeating(row: StudyRow) -> ReplicateJob:
    path, overrides = row.scenario()
    return ReplicateJob(pack(EvolutionTrial(load(path, overrides | {"measures": _UNMEASURED}))), row.values["seed"])
