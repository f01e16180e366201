"""Names for the array types that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def record(fields: type) -> np.dtype[np.void]:
    """The structured dtype of a class whose fields are `Annotated[type, dtype, *shape]`."""
    hints = fields.__annotations__.items()
    return np.dtype([(name, hint.__metadata__[0], hint.__metadata__[1:]) for name, hint in hints], align=True)
