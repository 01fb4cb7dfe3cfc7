"""Names for the NumPy array types that annotations use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.intp]
Ints32 = NDArray[np.int32]
Ints16 = NDArray[np.int16]
Bools = NDArray[np.bool_]
Indices = NDArray[np.unsignedinteger]  # Unsigned, so that compiled code need not look for negative ones.
