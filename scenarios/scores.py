"""A fitted program's scores, in the names and words that every summary uses. It must not import the engine."""

from collections.abc import Mapping, Sequence
from typing import Any

SCORE_KEYS = {"regression": ("r2", "validation_r2"), "classification": ("accuracy", "validation_accuracy")}
"""By task: what summaries and tables call the scores on the training and the validation cases."""
SCORE_NAMES = {"regression": "R²", "classification": "accuracy"}
NEARLY = 0.1
"""The share by which a program's training error may exceed the best's, for it to be nearly as good."""
_ROUNDING = 1e-12


def score_text(task: str, score: float | None) -> str:
    """With enough decimals that a score short of perfect never looks it; a dash where there is none."""
    if score is None or score != score:
        return "–"
    is_share = task == "classification"
    if score >= 1 - _ROUNDING:
        return "100%" if is_share else "1.000"
    if score <= -10:
        return f"{score:.3g}"
    decimals = next((count for count in range(3, 6) if round(score, count) < 1), 0)
    if not decimals:
        return ">99.999%" if is_share else ">0.99999"
    return f"{score:.{decimals - 2}%}" if is_share else f"{score:z.{decimals}f}"


def scores_text(task: str, training: float | None, validation: float | None, width: int = 80) -> str:
    """Such as "R² 0.733 held-out, 0.808 training"; briefer if that is wider than `width`."""
    held_out = f"{score_text(task, validation)} held-out, " * (validation is not None)
    text = f"{SCORE_NAMES[task]} {held_out}{score_text(task, training)} training"
    if len(text) > width:
        text = text.removeprefix("accuracy ")
    return text if len(text) <= width else text.removesuffix("ing")


def recorded_scores(task: str, program: Mapping[str, Any]) -> tuple[float | None, float | None]:
    """On the training and the validation cases, from a summary's program or a study's row."""
    training, validation = SCORE_KEYS[task]
    return program.get(training), program.get(validation)


def recorded_text(task: str, program: Mapping[str, Any]) -> str:
    return scores_text(task, *recorded_scores(task, program))


def nearly_best(front: Sequence[Mapping[str, Any]], best: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The smallest program of a summary's front that is nearly as good as the best, if one is smaller than that."""
    most = (best["total_error"] or 0) * (1 + NEARLY)
    near = (it for it in front if it["total_error"] is not None and it["total_error"] <= most)
    return next((it for it in near if it["size"] < best["size"]), None)
