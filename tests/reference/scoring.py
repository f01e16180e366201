"""Edit distance by the textbook table."""


def edit_distance(first, second):
    row = list(range(len(second) + 1))
    for i, left in enumerate(first, 1):
        above, row = row, [i]
        for j, right in enumerate(second, 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (left != right)))
    return row[-1]


def list_error(output, answer):
    output = output or []
    return edit_distance(output, answer) / max(len(output), len(answer), 1)
