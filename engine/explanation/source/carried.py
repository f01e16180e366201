"""Drops the variables that a loop carries along for nothing."""

from .expressions import RESULT, Expression, Loop, parts_of, rebuilt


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
    if not needed:
        return tree
    done: dict[Expression, Expression] = {}
    for part in parts_of(tree):
        if part.operation is RESULT and part in seen:
            loop, kept = Loop.of(done[part.operands[0]].operands), sorted(needed[part.operands[0]])
            columns = (tuple(column[place] for place in kept) for column in (loop.variables, loop.starts, loop.nexts))
            done[part] = Loop(loop.over, loop.element, *columns).result(kept.index(part.detail))
        else:
            done[part] = rebuilt(part, tuple(done[it] for it in part.operands))
    return done[tree]
