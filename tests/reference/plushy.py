"""Translates a Plushy genome by recursion."""

BLOCKS = {"exec_noop": 0, "exec_swap": 2, "exec_k": 2, "exec_if": 2, "exec_rot": 3, "exec_s": 3}


def translate(genes, max_points):
    genes = iter(genes)

    def block(outermost=False):
        words = []
        for gene in genes:
            if gene != "close":
                words += [gene, *(block() for _ in range(BLOCKS.get(gene, gene.startswith("exec_"))))]
            elif not outermost:
                break
        return f"({' '.join(words)})"

    text = block(outermost=True)
    return text if len(text.replace("(", "( ").replace(")", "").split()) <= max_points else "()"
