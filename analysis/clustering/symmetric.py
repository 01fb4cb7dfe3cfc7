"""A large symmetric matrix of which only the upper part is computed, and its product with a few vectors."""

from collections.abc import Iterator

import numpy as np

from analysis import simd
from analysis.arrays import Floats, Floats32
from analysis.compiled import kernel, subroutine

VECTORS = 16  # Multiplied in one pass over the matrix.
_STRIP = 6  # Rows of the product that are summed together: as many as fit in any processor's registers.
_PANEL = 8 * _STRIP  # Rows of the matrix that are handled together, and stay in the processor's cache meanwhile.


class SymmetricMatrix:
    """Held as panels of a few rows, each from its diagonal block to the last column, padded with zeros."""

    def __init__(self, n: int) -> None:
        self.n = n
        self._size = n + -n % _PANEL
        widths = np.arange(self._size, 0, -_PANEL)
        memory = simd.aligned_zeros((_PANEL * widths.sum(),), np.float32)
        self._panels = [part.reshape(_PANEL, -1) for part in np.split(memory, _PANEL * np.cumsum(widths)[:-1])]

    def panels(self) -> Iterator[tuple[int, Floats32]]:
        """Return the first row and column of each panel, and its entries, to be written up to the padding."""
        return zip(range(0, self.n, _PANEL), self._panels, strict=True)

    def row_sums(self, weights: Floats) -> Floats32:
        """Return matrix @ weights, for which `multiply` would do the work of sixteen vectors."""
        padded, sums = np.zeros((2, self._size), np.float32)
        padded[: self.n] = weights
        for first, panel in self.panels():
            stop = first + _PANEL
            sums[first:stop] += panel @ padded[first:]
            sums[stop:] += padded[first:stop] @ panel[:, _PANEL:]
        return sums[: self.n]

    def multiply(self, rows: Floats32) -> Floats32:
        """Return rows @ matrix. For so few rows, BLAS spends most of its time in copying the matrix."""
        result = np.empty((len(rows), self.n), np.float32)
        for start in range(0, len(rows), VECTORS):
            some = rows[start : start + VECTORS]
            vectors, products = simd.aligned_zeros((2, self._size, VECTORS), np.float32)
            vectors[: self.n, : len(some)] = some.T
            for panel in self._panels:
                _add_products(panel, vectors, products)
            result[start : start + VECTORS] = products[: self.n, : len(some)].T
        return result


@kernel(nogil=True)
def _add_products(panel: Floats32, vectors: Floats32, products: Floats32) -> None:
    """Add what the panel contributes, and what its mirror image below the diagonal does."""
    first = len(vectors) - panel.shape[1]
    for row in range(0, _PANEL, _STRIP):
        _add_strip(panel, row, vectors, first, products, first + row)
    for row in range(_PANEL, panel.shape[1], _STRIP):
        _add_strip(panel.T, row, vectors, first, products, first + row)


@subroutine(inline="always")
def _add_strip(matrix: Floats32, row: int, vectors: Floats32, first: int, products: Floats32, into: int) -> None:
    """Add matrix[row : row + 6] @ vectors[first:] to products[into : into + 6]."""
    sum_0 = sum_1 = sum_2 = sum_3 = sum_4 = sum_5 = simd.full(VECTORS, np.float32(0))
    for j in range(matrix.shape[1]):
        vector = simd.load(vectors, first + j, 0, VECTORS)
        sum_0 += vector * matrix[row, j]
        sum_1 += vector * matrix[row + 1, j]
        sum_2 += vector * matrix[row + 2, j]
        sum_3 += vector * matrix[row + 3, j]
        sum_4 += vector * matrix[row + 4, j]
        sum_5 += vector * matrix[row + 5, j]
    for i, total in enumerate((sum_0, sum_1, sum_2, sum_3, sum_4, sum_5)):
        simd.store(products, into + i, 0, total + simd.load(products, into + i, 0, VECTORS))
