"""One replicate, packed so that any worker can run it with no access to our files."""

import pickle
import zlib
from functools import lru_cache
from typing import NamedTuple

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from .study import Outcome, Trial


class Packed(NamedTuple):
    stream_version: int
    trial: bytes


class ReplicateJob(NamedTuple):
    packed: Packed
    seed: int
    budget: int | None = None
    progress: bytes | None = None


def pack(trial: Trial) -> Packed:
    return Packed(STREAM_VERSION, zlib.compress(pickle.dumps(trial), 1))


def run_job(job: ReplicateJob) -> Outcome | str:
    """The outcome, or why there is none."""
    try:
        return _unpacked(job.packed).run(job.seed, job.budget, job.progress)
    except InputError as error:
        return str(error)
    except (Exception, SystemExit) as error:  # a plugin's `sys.exit` must not end the study
        return f"{type(error).__name__}: {error}"


def _unpacked(packed: Packed) -> Trial:
    if packed.stream_version != STREAM_VERSION:
        raise InputError("the worker has a Lexiscope with other random streams; install the same version everywhere")
    return _trial(packed)


@lru_cache(maxsize=64)
def _trial(packed: Packed) -> Trial:
    trial: Trial = pickle.loads(zlib.decompress(packed.trial))
    return trial
