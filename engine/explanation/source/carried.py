"""Drops the variables that a loop carries along for nothing."""

from .expressions import RESULT, Expression, Loop, parts_of, rebuilt, rewritten


def without_idle_variables(tree: Expression) -> Expression:
    needed: dict[Expression, set[int]] = {}
    pending, seen = [tree], set[Expression]()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        if part.operation is not RESULT:
            pending += part.operands
            continue
        loop = Loop.of(part.operands[0].operands)
        needed.setdefault(part.operands[0], set()).add(part.detail)
        read = {*parts_of(loop.nexts[part.detail], loop.over)}
        pending += [loop.over, loop.starts[part.detail], loop.nexts[part.detail]]
        pending += [loop.result(place) for place, it in enumerate(loop.variables) if it in read]

    def step(part: Expression, operands: tuple[Expression, ...]) -> Expression:
        if part.operation is not RESULT or part not in seen:
            return rebuilt(part, operands)
        loop, kept = Loop.of(operands[0].operands), sorted(needed[part.operands[0]])
        columns = (tuple(column[place] for place in kept) for column in (loop.variables, loop.starts, loop.nexts))
        return Loop(loop.over, loop.element, *columns).result(kept.index(part.detail))

    return rewritten(tree, step) if needed else tree
