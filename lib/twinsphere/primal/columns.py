"""Columns of a kernel matrix that is too large to hold. The latest are kept (chapter 19)."""

import numpy as np

from twinsphere.arrays import Indices, Matrix, row_blocks
from twinsphere.kernels import Kernel
from twinsphere.threads import for_each_block

KEPT_CELLS = 2**25


class KernelColumns:
    """K(X, X), for a solver that moves the same free variables round after round."""

    def __init__(self, kernel: Kernel, X: Matrix) -> None:
        self.kernel, self.X, self.against = kernel, X, kernel.against(X)
        n = X.shape[0]
        self.kept = np.empty((min(n, KEPT_CELLS // n), n))  # only what is written takes memory
        self.slot_of, self.was_asked_for = np.full(n, -1), np.zeros(n, dtype=bool)

    def times(self, columns: Indices, x: Matrix) -> Matrix:
        """K[:, columns] @ x."""
        self._keep(columns[self.was_asked_for[columns]])  # most variables move once, from bound to bound
        self.was_asked_for[columns] = True
        slots = self.slot_of[columns]
        is_kept = slots >= 0
        spread = np.zeros((slots.max() + 1, *x.shape[1:]))
        spread[slots[is_kept]] = x[is_kept]
        product = self.kept[: len(spread)].T @ spread
        return (
            product
            if is_kept.all()
            else product + self.kernel.times(self.X, self.X[columns[~is_kept]], x[~is_kept])
        )

    def _keep(self, columns: Indices) -> None:
        """Give the new columns the first slots that these columns do not hold, as far as there are any."""
        held = self.slot_of[columns]
        is_open = np.ones(len(self.kept), dtype=bool)
        is_open[held[held >= 0]] = False
        new = columns[held < 0][: np.count_nonzero(is_open)]
        slots = np.flatnonzero(is_open)[: len(new)]
        self.slot_of[np.isin(self.slot_of, slots)] = -1
        self.slot_of[new] = slots

        def work(block: slice) -> None:
            self.kept[slots[block]] = self.against(self.X[new[block]])

        cells = self.kernel.parallel_cells(len(new), self.X.shape[0])
        for_each_block(work, row_blocks(len(new), self.X.shape[0], cells=2**17), cells)
