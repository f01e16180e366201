"""Made-up tables of runs."""

import pandas as pd


def table(path, rows):
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def counted(condition, solved, runs, **columns):
    return [{"condition": condition, "solved": number < solved} | columns for number in range(runs)]


def drawn(picture, sheet):
    """Its figure, as it is when its file is written."""
    figures = []
    sheet.rendered(lambda sheet: figures.append(picture.draw(sheet)) or figures[0], "png")
    return figures[0]
