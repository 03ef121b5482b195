"""A parameter is declared once, with its default, its range and its default grid."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np

from twinsphere.models.base.estimator import Estimator, clone, defaults_of, once_for_each_class
from twinsphere.primal.dual import NORMS


@dataclass(frozen=True)
class Allowed:
    """A set of values, and how to describe it. Join two with `|`."""

    contains: Callable[[Any], bool]
    description: str

    def __or__(self, other: "Allowed") -> "Allowed":
        return Allowed(
            lambda value: self.contains(value) or other.contains(value),
            f"{self.description} or {other.description}",
        )

    def check(self, name: str, value: Any) -> None:
        """Raise a ValueError that names the parameter and its range, unless the value is allowed."""
        try:
            allowed = self.contains(value)
        except ValueError:  # NumPy cannot even tell the shape of ragged rows
            allowed = False
        if not allowed:
            raise ValueError(f"{name} must be {self.description}, not {value!r}")


def number(test: Callable[[Any], bool], description: str, kind: type = Real) -> Allowed:
    """The numbers that pass a test. True and False are not numbers here."""
    return Allowed(
        lambda value: isinstance(value, kind) and not isinstance(value, bool) and test(value), description
    )


def whole(least: int) -> Allowed:
    """The whole numbers from `least` upwards."""
    return number(lambda value: value >= least, f"a whole number >= {least}", Integral)


def one_of(*words: str) -> Allowed:
    """These strings."""
    return Allowed(lambda value: isinstance(value, str) and value in words, " or ".join(map(repr, words)))


NONE = Allowed(lambda value: value is None, "None")
CALLABLE = Allowed(callable, "a callable")
# Beyond these ends a square or a product of two parameters would overflow.
POSITIVE = number(lambda value: 1e-50 <= value <= 1e50, "a positive number (> 0, from 1e-50 to 1e50)")
NOT_NEGATIVE = number(lambda value: 0 <= value < inf, "a number >= 0")
FRACTION = number(lambda value: 1e-50 <= value <= 1, "a number in (0, 1]")
BELOW_ONE = number(lambda value: 0 <= value < 1, "a number in [0, 1)")
UNIT_INTERVAL = number(lambda value: 0 <= value <= 1, "a number in [0, 1]")
BOOLEAN = Allowed(lambda value: isinstance(value, bool | np.bool_), "True or False")
WIDTH = POSITIVE | one_of("scale")
NORM = one_of(*NORMS)
SEED = whole(0) | NONE
CLASS_WEIGHT = (
    NONE
    | one_of("balanced")
    | Allowed(
        lambda value: isinstance(value, Mapping) and all(map(POSITIVE.contains, value.values())),
        "a dict with a positive number for each label",
    )
)


@dataclass(frozen=True)
class Declaration:
    """What `parameter` was told."""

    allowed: Allowed | None = None
    grid: tuple[Any, ...] = ()
    holds: str | None = None
    second_of: str | None = None


def parameter(
    default: Any,
    allowed: Allowed | None = None,
    grid: Iterable[Any] = (),
    *,
    holds: str | None = None,
    second_of: str | None = None,
) -> Any:
    """Declare a field of a model, as in `C: float = parameter(1.0, POSITIVE, grid=[1, 4, 1 / 4])`.

    Args:
        default: Its value if none is given.
        allowed: Its range. Without one, nothing is checked.
        grid: What a search tries by default. Among equal scores the first wins, so begin with the default.
        holds: "rows" for rows in the units of X, which a search scales along with X. "classes" for a matrix
            with a row and a column for each class, or a dict by label. From these a search drops the classes
            that a fold lacks. "target" for a number in the units of y: see `Regressor`.
        second_of: In a twin, the parameter that this one replaces in the second problem, unless it is None.
    """
    return field(default=default, metadata={"declared": Declaration(allowed, tuple(grid), holds, second_of)})


@once_for_each_class
def declarations(kind: type[Estimator]) -> dict[str, Declaration]:
    """The declaration of each parameter. A subclass that only changes a default keeps the range and grid."""
    found = dict.fromkeys(defaults_of(kind), Declaration())
    for base in reversed(kind.__mro__):
        for name, own in vars(base).get("__dataclass_fields__", {}).items():
            if name in found and ("declared" in own.metadata or found[name].second_of):
                found[name] = own.metadata.get("declared", Declaration())
    return found


def declared_grid(model: Estimator, is_linear: bool) -> dict[str, list[Any]]:
    """The default grid of each parameter that has one. See `KernelModel.default_grid`."""
    grid = {}
    for name, declared in declarations(type(model)).items():
        value = getattr(model, name)
        if declared.grid:
            grid[name] = list(declared.grid)
        elif name in ("C", "ridge") and not declared.allowed and POSITIVE.contains(value):
            grid[name] = [value * factor for factor in (1, 4, 1 / 4, 16, 1 / 16)]
    if is_linear and "ridge" in grid:  # with many features, as in text, a small ridge overfits
        grid["ridge"] += [ridge for ridge in (1.0, 4.0, 16.0) if ridge > max(grid["ridge"])]
    return grid


def check_parameters(model: Any) -> None:
    """Raise a ValueError if a parameter of the model, or of a model inside it, is out of its range."""
    if isinstance(model, Estimator):
        for name, declared in declarations(type(model)).items():
            value = getattr(model, name)
            if declared.allowed:
                declared.allowed.check(name, value)
            if declared.second_of and value is not None and not hasattr(model, declared.second_of):
                raise ValueError(f"{name} replaces {declared.second_of}, which {type(model).__name__} lacks")
            check_parameters(value)


def converted(model: Any, holds: str, convert: Callable[[Any], Any]) -> Any:
    """A clone of the model, in which each parameter that holds "rows", or "classes", is converted."""
    model = clone(model)
    for part in model, *model.get_params().values():
        for name, declared in declarations(type(part)).items() if isinstance(part, Estimator) else ():
            if declared.holds == holds and (value := getattr(part, name)) is not None and _is_filled(value):
                setattr(part, name, convert(value))
    return model


def _is_filled(value: Any) -> bool:
    return bool(value.shape[0] if hasattr(value, "shape") else len(value))


def for_classes(model: Any, classes: Any, present: Any) -> Any:
    """A clone of the model, for rows that have only those of the classes at which `present` is true."""

    def cut(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {label: item for label, item in value.items() if label not in classes[~present].tolist()}
        fits = np.shape(value) == (len(present), len(present))
        return np.asarray(value)[np.ix_(present, present)] if fits else value

    model = converted(model, "classes", cut)
    for part in model, *model.get_params().values():  # other libraries' models declare nothing
        if isinstance(weights := getattr(part, "class_weight", None), Mapping):
            part.class_weight = cut(weights)
    return model
