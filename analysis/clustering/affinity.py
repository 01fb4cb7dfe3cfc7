"""The kernels of spectral clustering, with parameters set from the data's own scale."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Floats32
from analysis.clustering.exponential import decay, expm1
from analysis.clustering.grid import TANH_STEPS, WIDTH_STEPS, geometric_step
from analysis.clustering.space import EUCLIDEAN, Space
from analysis.clustering.symmetric import SymmetricMatrix
from analysis.compiled import kernel

_RBF, _LAPLACIAN, _TANH = range(3)
_KINDS = {"rbf": _RBF, "laplacian": _LAPLACIAN, "tanh": _TANH}


@dataclass(frozen=True)
class Kernel:
    """exp(-(distance / width)²), exp(-distance / width), or tanh(x·y / width² + offset) clipped at 0."""

    name: str
    width: float
    offset: float = 0.0

    def __str__(self) -> str:
        if self.name == "tanh":
            return f"tanh kernel, scale {self.width**-2:.3g}, offset {self.offset:.3g}"
        return f"{'RBF' if self.name == 'rbf' else 'Laplacian'} kernel, width {self.width:.3g}"

    def affinities(self, space: Space) -> SymmetricMatrix:
        """Return the mean affinity between the copies of every two distinct points."""
        scale = np.float32((space.unit / self.width) ** 2)
        source = space.products if self.name == "tanh" else space.pairwise(EUCLIDEAN)
        matrix = SymmetricMatrix(len(space))
        for first, panel in matrix.panels():
            _fill_panel(source, space.weights, first, _KINDS[self.name], scale, np.float32(self.offset), panel)
        return matrix


def choose_kernel(space: Space, name: str, step: int, offset_step: int = 0) -> Kernel:
    """Return the kernel at a step of its range. The narrowest radial one leaves every point a link of exp(-25)."""
    if name == "tanh":
        typical = max(float(np.median(space.products.diagonal())), 1e-30)
        width = (typical / geometric_step(0.3, 30, step, TANH_STEPS)) ** 0.5
        return Kernel(name, width * space.unit, geometric_step(0.02, 1, offset_step, TANH_STEPS))
    typical, longest_link = space.spacing
    narrowest, span = (
        (max(typical / 3, longest_link / 5), 4) if name == "rbf" else (max(typical / 8, longest_link / 25), 16)
    )
    return Kernel(name, geometric_step(narrowest, narrowest * span, step, WIDTH_STEPS) * space.unit)


@kernel(nogil=True, fastmath={"contract"}, error_model="numpy")
def _fill_panel(
    source: Floats32, weights: Floats, first: int, kind: int, scale: np.float32, offset: np.float32, panel: Floats32
) -> None:
    """Write the affinities of source[first:, first:], as far as the panel reaches."""
    two = np.float32(2)
    for row in range(min(len(panel), len(source) - first)):
        values, out = source[first + row, first:], panel[row]
        if kind == _TANH:
            for i in range(len(values)):
                grown = expm1(two * (values[i] * scale + offset))
                out[i] = grown / (grown + two)
        elif kind == _LAPLACIAN:
            for i in range(len(values)):
                out[i] = decay(np.sqrt(values[i] * scale))
        else:
            for i in range(len(values)):
                out[i] = decay(values[i] * scale)
        out[row] *= 1 - 1 / weights[first + row]  # A point has no affinity with itself, but it has with its repeats.
