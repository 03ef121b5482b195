"""Conjugate gradients, which solve a linear system from products with its matrix alone (chapter 19)."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from twinsphere.arrays import Matrix, Vector


def conjugate_steps(
    times: Callable[[Vector], Vector], right: Vector, precondition: Callable[[Vector], Vector] = np.copy
) -> Iterator[tuple[Vector, Vector, float]]:
    """Ever better solutions of Mx = right, from x = 0, where `times(x)` is Mx. The caller says when to stop.

    Each comes with its residual r, and that residual's size r·precondition(r). The arrays are reused.

    Raises:
        LinAlgError: If M is not positive definite.
    """
    x, residual, direction = np.zeros(len(right)), right.copy(), precondition(right)
    size = float(residual @ direction)
    while True:
        yield x, residual, size
        image = times(direction)
        if (curvature := float(direction @ image)) <= 0:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        x += size / curvature * direction
        residual -= size / curvature * image
        before, size = size, float(residual @ (scaled := precondition(residual)))
        direction = scaled + size / before * direction


def conjugate_gradients(
    times: Callable[[Vector], Vector], right: Vector, accuracy: float, most_steps: int
) -> Matrix | None:
    """Solve Mx = right to a relative residual of `accuracy`, in the few steps that a narrow kernel needs.

    It gives up, and returns None, as soon as its progress shows that `most_steps` will not be enough.
    """
    first = float(right @ right)
    with suppress(np.linalg.LinAlgError):
        for step, (x, _, size) in zip(range(most_steps), conjugate_steps(times, right)):
            if size <= accuracy**2 * first:
                return x
            if step > 3 and size > first * accuracy ** ((step - 3) / most_steps):
                break
    return None
