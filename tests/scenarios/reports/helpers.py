"""Made-up tables of runs."""

import pandas as pd


def table(path, rows):
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def counted(condition, solved, runs, **columns):
    return [{"condition": condition, "solved": number < solved} | columns for number in range(runs)]
