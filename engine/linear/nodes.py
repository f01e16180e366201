"""A step computes nothing: it notes a node, which is an operation and the nodes that it reads. That spares dead code.

Step `t` owns nodes 4t to 4t + 3, of which the last is its vector, so no program can outgrow the memory. Step 0 has the
two nodes below, and the steps before `Rules.first_step` have the inputs and constants.
"""

from typing import Any

import numpy as np

from ..jit import inline
from .memory import Memory

ZERO, UNSET = 0, 1


@inline
def is_vector(node: Any) -> Any:
    return node & 3 == 3


@inline
def pack(op: Any, a: Any, b: Any, c: Any) -> Any:
    return np.int64(op) | np.int64(a) << 16 | np.int64(b) << 32 | np.int64(c) << 48


@inline
def define(memory: Memory, node: Any, op: Any, a: Any, b: Any, c: Any) -> Any:
    memory.nodes[np.uint64(node)] = pack(op, a, b, c)
    memory.known[np.uint64(node)] = 0
    return node
