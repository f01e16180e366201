"""Small noisy tables to fit."""

import numpy as np


def _written(path, header, rows):
    path.write_text(header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return str(path)


def noisy_curve(folder):
    rng, x = np.random.default_rng(0), np.linspace(0.25, 9.75, 39)
    return _written(
        folder / "curve.csv", "hour,demand", zip(x, 50 * np.sin(x) + x * x + rng.normal(0, 12, 39), strict=True)
    )


def noisy_labels(folder):
    """The labels look like markup."""
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(100, 2)).round(3)
    kinds = np.digitize(inputs.sum(axis=1) + rng.normal(size=100), [-0.7, 0.7])
    rows = ([*row, ["[b]low", "mid", "[/]top"][kind]] for row, kind in zip(inputs, kinds, strict=True))
    return _written(folder / "labels.csv", "a,b,kind", rows)
