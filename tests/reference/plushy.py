"""Translates a Plushy genome by recursion."""

from .push import BLOCKS


def translate(genes, max_points):
    genes = iter(genes)

    def block(outermost=False):
        words = []
        for gene in genes:
            if gene != "close":
                words += [gene, *(block() for _ in range(BLOCKS.get(gene, 0)))]
            elif not outermost:
                break
        return f"({' '.join(words)})"

    text = block(outermost=True)
    return text if len(text.replace("(", "( ").replace(")", "").split()) <= max_points else "()"
