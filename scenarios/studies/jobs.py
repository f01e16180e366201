"""One replicate, packed so that any worker can run it with no access to our files."""

import zlib
from functools import lru_cache
from typing import NamedTuple

import cloudpickle

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from .. import plugins
from .study import Outcome, Trial


class Packed(NamedTuple):
    stream_version: int
    plugins: bytes | None
    trial: bytes


class Job(NamedTuple):
    packed: Packed
    seed: int
    budget: int | None = None
    progress: bytes | None = None


def pack(trial: Trial) -> Packed:
    functions = plugins.exported() if trial.plugins() else None
    return Packed(STREAM_VERSION, functions, zlib.compress(cloudpickle.dumps(trial), 1))


def run_job(job: Job) -> Outcome | str:
    """The outcome, or why there is none."""
    try:
        return _unpacked(job.packed).run(job.seed, job.budget, job.progress)
    except InputError as error:
        return str(error)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def _unpacked(packed: Packed) -> Trial:
    if packed.stream_version != STREAM_VERSION:
        raise InputError("the worker has a Lexiscope with other random streams; install the same version everywhere")
    if packed.plugins:
        plugins.adopt(packed.plugins)
    return _trial(packed)


@lru_cache(maxsize=64)
def _trial(packed: Packed) -> Trial:
    trial: Trial = cloudpickle.loads(zlib.decompress(packed.trial))
    return trial
