"""Models as JSON and arrays, and back. Whatever JSON has no type for becomes an object with a "type"."""

import math
import sys
from collections.abc import Callable, Iterator, KeysView, Mapping, Set, ValuesView
from datetime import date, datetime
from typing import Any

import numpy as np

import twinsphere
from twinsphere.errors import require
from twinsphere.kernels import Kernel
from twinsphere.models.base.estimator import Estimator, defaults_of
from twinsphere.sparse import as_rows, is_sparse

ARRAY_KINDS = "biufUSMm"
FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "float": float,
    "bytes": bytes.fromhex,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


class MissingClassError(ValueError):
    """A file names a user's class that is not defined."""


def type_name(kind: type) -> str:
    """What a file calls a class: a plain name for the library's own, and module:name for a user's."""
    is_ours = kind in (Kernel, getattr(twinsphere, kind.__name__, None))
    return kind.__name__ if is_ours else f"{kind.__module__}:{kind.__name__}"


def find_class(name: str) -> Any:
    """The class that a file names, among those already defined. Nothing is imported."""
    defined = [Kernel, *_subclasses(Estimator)]
    found = [kind for kind in defined if type_name(kind) == name]
    module, _, own_name = name.rpartition(":")
    if module and not found:  # it may have moved, as from a script to a module
        found = _current([kind for kind in defined if type_name(kind).endswith(f":{own_name}")])
        if len({kind.__module__ for kind in found}) != 1:
            raise MissingClassError(
                f"a model of the class {name!r}: define or import that class first "
                "(on the command line, with --import)"
            )
    require(found, f"{name!r} is not a class of this release")
    return _current(found)[-1]


def _current(kinds: list[type]) -> list[type]:
    """Those that their modules still have, if any do. A notebook may define a class many times."""
    return [k for k in kinds if getattr(sys.modules.get(k.__module__), k.__name__, None) is k] or kinds


def _subclasses(kind: type) -> list[type]:
    children: list[type] = kind.__subclasses__()
    return [below for child in children for below in (child, *_subclasses(child))]


def is_attribute(name: str) -> bool:
    """Whether this names a public fitted attribute. The encoding has a place of its own."""
    return name.isidentifier() and name.endswith("_") and not name.startswith("_") and name != "encoding_"


class Writer:
    """Turns a model into what JSON can hold, and gathers its arrays in `arrays`."""

    def __init__(self) -> None:
        self.arrays: dict[str, Any] = {}

    def fitted(self, model: Any) -> dict[str, Any]:
        """A model's class, its parameters and what it has learnt."""
        require(
            isinstance(model, Estimator), "only this library's own models, and their subclasses, can be saved"
        )
        return self.value(model, "the model", is_learnt=True)

    def _model(self, model: Estimator | Kernel, is_learnt: bool) -> dict[str, Any]:
        parameters = {key: self.value(getattr(model, key), key) for key in defaults_of(type(model))}
        stored: dict[str, Any] = {"type": type_name(type(model)), "parameters": parameters}
        if given := sorted(vars(model).get("_given", ())):
            stored["given"] = given
        if is_learnt and (names := sorted(filter(is_attribute, vars(model)))):
            stored["attributes"] = {name: self.value(getattr(model, name), name, is_learnt) for name in names}
        return stored

    def value(self, value: Any, name: str, is_learnt: bool = False) -> Any:
        """One value. `name` says where it is, for error messages.

        A model within a fitted attribute keeps what it has learnt. One within a parameter does not.
        """
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return {"type": "float", "text": repr(value)}
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, bytes):
            return {"type": "bytes", "text": value.hex()}
        if isinstance(value, date):
            return {"type": "datetime" if isinstance(value, datetime) else "date", "text": value.isoformat()}
        if isinstance(value, Estimator | Kernel):
            return self._model(value, is_learnt)
        if isinstance(value, Mapping) and not is_sparse(value):  # one sparse format is a dict
            items = [
                [self.value(key, name), self.value(item, str(key), is_learnt)] for key, item in value.items()
            ]
            return {"type": "dict", "items": items}
        if isinstance(value, list | tuple | range | KeysView | ValuesView):
            items = [self.value(item, name, is_learnt) for item in value]
            return {"type": "tuple", "items": items} if isinstance(value, tuple) else items
        if isinstance(value, Set):
            return self.value(sorted(value, key=repr), name, is_learnt)
        if isinstance(value, Iterator):  # of folds or of a grid's values, which the fit has used up
            return []
        if is_sparse(value):
            value = value if value.format in ("csc", "csr") else as_rows(value)
            parts = {part: self.array(getattr(value, part), name) for part in ("data", "indices", "indptr")}
            return {"type": value.format, "shape": [int(n) for n in value.shape], **parts}
        if hasattr(value, "__array__"):
            return self.array(np.asarray(value), name, is_learnt)
        if callable(value):
            raise ValueError(f"{name} is a function, and a model file holds no code: use a built-in choice")
        raise ValueError(
            f"{name} holds a {type(value).__module__}.{type(value).__name__}, and a model file can hold "
            "only this library's own models, numbers, text and arrays"
        )

    def array(self, array: Any, name: str, is_learnt: bool = False) -> dict[str, Any]:
        """A reference to an array. NumPy would pickle one of objects, so that goes into the JSON."""
        if array.dtype.kind not in ARRAY_KINDS:
            items = [self.value(item, name, is_learnt) for item in array.ravel()]
            return {"type": "objects", "shape": list(array.shape), "items": items}
        member = f"{len(self.arrays)}.npy"
        self.arrays[member] = array
        return {"type": "array", "member": member}


class Reader:
    """Rebuilds what a `Writer` gave.

    Args:
        array: Gives the array that is stored under a name.
    """

    def __init__(self, array: Callable[[str], Any]) -> None:
        self.array = array

    def value(self, stored: Any) -> Any:
        """One value."""
        if isinstance(stored, list):
            return [self.value(item) for item in stored]
        if not isinstance(stored, dict):
            return stored
        match kind := stored["type"]:
            case "array":
                return self.array(stored["member"])
            case "tuple":
                return tuple(self.value(stored["items"]))
            case "dict":
                return dict(self.value(stored["items"]))
            case "objects":
                return np.fromiter(self.value(stored["items"]), dtype=object).reshape(stored["shape"])
            case "csc" | "csr":
                return self._sparse(stored)
        if kind in FROM_TEXT:
            return FROM_TEXT[kind](stored["text"])
        return self._model(find_class(kind), stored)

    def _model(self, kind: Any, stored: dict[str, Any]) -> Any:
        parameters = stored["parameters"]
        # A default in place of a missing parameter could change the predictions unnoticed.
        wrong = sorted(set(parameters) ^ set(defaults_of(kind)))
        require(not wrong, f"{kind.__name__} has missing or unknown parameters: {wrong}")
        model = kind(**{name: self.value(value) for name, value in parameters.items()})
        if given := set(stored.get("given", ())) & set(parameters):
            vars(model)["_given"] = given
        for name, value in stored.get("attributes", {}).items():
            require(is_attribute(name) and not hasattr(kind, name), f"{name!r} is not a fitted attribute")
            setattr(model, name, self.value(value))
        return model

    def _sparse(self, stored: dict[str, Any]) -> Any:
        """SciPy's compiled code trusts the indices, so they are checked here."""
        from scipy.sparse import csc_array, csr_array

        data, indices, starts = (self.value(stored[part]) for part in ("data", "indices", "indptr"))
        by_row = stored["type"] == "csr"
        lines, length = stored["shape"] if by_row else stored["shape"][::-1]
        require(
            indices.dtype.kind == starts.dtype.kind == "i"
            and starts.shape == (lines + 1,)
            and data.shape == indices.shape == (starts[-1],)
            and starts[0] == 0
            and (starts[1:] >= starts[:-1]).all()
            and ((indices >= 0) & (indices < length)).all(),
            "a sparse array has indices that do not fit its shape",
        )
        return (csr_array if by_row else csc_array)((data, indices, starts), shape=tuple(stored["shape"]))
