"""Parameters in scikit-learn's manner, without scikit-learn. The searches of chapter 17 rely on them."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from twinsphere.errors import NotFittedError
from twinsphere.templating import render

AnyEstimator = TypeVar("AnyEstimator")
Result = TypeVar("Result")


@dataclass(eq=False, repr=False)
class Estimator:
    """A dataclass whose fields are its parameters. What `fit` learns ends in an underscore."""

    task: ClassVar[str] = "classification"
    """What it learns: "classification", "regression", or "novelty" if it takes no labels."""

    if TYPE_CHECKING:  # what `fit` learns is not declared

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init_subclass__(cls) -> None:
        # A plain @dataclass would print every parameter, and make models that are fitted differently equal.
        for name in "__repr__", "__eq__", "__hash__":
            setattr(cls, name, getattr(cls, name))

    def __new__(cls, *values: Any, **named: Any) -> Self:
        self = super().__new__(cls)
        given = {*list(defaults_of(cls))[: len(values)], *named}
        # A call that passes every parameter is a copy being made, and says nothing of what the user chose.
        vars(self)["_given"] = given if len(given) < len(defaults_of(cls)) else set()
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name. With `deep`, those of an inner model too, as `model__C`."""
        params = {name: getattr(self, name) for name in defaults_of(type(self))}
        for name, value in list(params.items()) if deep else ():
            if is_estimator(value):
                params.update({f"{name}__{inner}": item for inner, item in value.get_params().items()})
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters by name, and return the estimator."""
        # An inner model is set before its own parameters are.
        for key in sorted(params, key=lambda key: "__" in key):
            name, _, inner = key.partition("__")
            if name not in defaults_of(type(self)) or (inner and not is_estimator(getattr(self, name))):
                known = ", ".join(self.get_params())
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}; it has {known}")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
                vars(self)["_given"] = self._given | {name}
        getattr(self, "__post_init__", lambda: None)()  # what a subclass derives from them must follow
        return self

    def with_defaults(self, **params: Any) -> Self:
        """Set parameters that a search may still tune, as if they were the defaults."""
        given, self._defaults = self._given, params
        self.set_params(**params)._given = given
        return self

    def chosen_params(self) -> set[str]:
        """The names of the parameters that the user has set, even if to their defaults."""
        usual = vars(self).get("_defaults", {})
        return self._given | {
            name for name, value in self._changed().items() if usual.get(name, ...) is not value
        }

    def _changed(self) -> dict[str, Any]:
        values, defaults = self.get_params(deep=False), defaults_of(type(self))
        return {name: value for name, value in values.items() if repr(value) != repr(defaults[name])}

    def __repr__(self) -> str:
        changed = ", ".join(f"{name}={value!r}" for name, value in self._changed().items())
        return f"{type(self).__name__}({changed})"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """In a notebook, a fitted estimator also shows what it has learnt."""
        facts = self._summary() if self.__sklearn_is_fitted__() else {}
        rows = {name: _shown(value) for name, value in facts.items() if value is not None}
        return {"text/html": render("fitted.html", title=repr(self), rows=rows)} if rows else {}

    def _summary(self) -> dict[str, Any]:
        return {}

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def _adopt(self, fitted: "Estimator") -> Self:
        """Take over what a copy has learnt. Fitting a copy means that a failed fit changes nothing."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        vars(self).update({name: value for name, value in vars(fitted).items() if name.endswith("_")})
        return self

    # The rest is what scikit-learn asks of an estimator.

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in vars(self)

    def __sklearn_clone__(self) -> Self:
        twin = _built_again(self)
        for name, value in self.get_params(deep=False).items():
            if (now := getattr(twin, name)) is not value and repr(now) != repr(value):
                raise TypeError(
                    f"{type(self).__name__} changes {name} when it is built, so no copy is the same"
                )
        vars(twin).update({name: vars(self)[name] for name in CLONED if name in vars(self)})
        return twin

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        takes = InputTags(sparse=True, pairwise=is_precomputed(self))
        if self.task == "novelty":
            return Tags("outlier_detector", TargetTags(required=False), input_tags=takes)
        if self.task == "regression":
            return Tags(
                "regressor", TargetTags(required=True), regressor_tags=RegressorTags(), input_tags=takes
            )
        return Tags(
            "classifier", TargetTags(required=True), classifier_tags=ClassifierTags(), input_tags=takes
        )

    def get_metadata_routing(self) -> Any:
        """Which further arguments of `fit` and `score` a scikit-learn meta-estimator should pass on."""
        from sklearn.utils.metadata_routing import MetadataRequest

        routing, requests = MetadataRequest(owner=type(self).__name__), vars(self).get("_requests", {})
        for method in "fit", "score":
            for name in self._metadata(method):
                getattr(routing, method).add_request(param=name, alias=requests.get((method, name)))
        return routing

    def set_fit_request(self, **wanted: bool | str | None) -> Self:
        """Ask for such an argument of `fit`, as in `set_fit_request(sample_weight=True)`."""
        return self._request("fit", wanted)

    def set_score_request(self, **wanted: bool | str | None) -> Self:
        """The same for `score`."""
        return self._request("score", wanted)

    def _metadata(self, method: str) -> list[str]:
        arguments = inspect.signature(getattr(self, method)).parameters if hasattr(self, method) else {}
        return [name for name, a in arguments.items() if a.kind not in (a.VAR_KEYWORD, a.VAR_POSITIONAL)][2:]

    def _request(self, method: str, wanted: dict[str, Any]) -> Self:
        if unknown := sorted(set(wanted) - set(self._metadata(method))):
            raise TypeError(f"{type(self).__name__}.{method} takes no {unknown[0]}")
        self._requests = vars(self).get("_requests", {}) | {(method, name): v for name, v in wanted.items()}
        return self


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} = {_shown(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_shown, value[:12])) + f" and {len(value) - 12} more" * (len(value) > 12)
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def once_for_each_class(function: Callable[[Any], Result]) -> Callable[[type], Result]:
    """`functools.cache`, for a function of a class."""
    return cache(function)


CLONED = ("_given", "_defaults", "_requests", "_sklearn_output_config")
"""The settings, other than parameters, that a clone keeps."""


@once_for_each_class
def defaults_of(kind: Any) -> dict[str, Any]:
    """The parameters of a class, in the order of its constructor, with their defaults."""
    arguments = list(inspect.signature(kind.__init__).parameters.values())[1:]
    named = {a.name: a.default for a in arguments if a.kind not in (a.VAR_KEYWORD, a.VAR_POSITIONAL)}
    passes_on = any(a.kind is a.VAR_KEYWORD for a in arguments)
    return named | {f.name: f.default for f in fields(kind) if passes_on and f.name not in named}


def is_estimator(value: Any) -> bool:
    """Whether this is an estimator, ours or scikit-learn's, and not the class of one."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def task_of(model: Any) -> str:
    """The `task` of an estimator, ours or scikit-learn's."""
    if isinstance(model, Estimator):
        return model.task
    kind = model.__sklearn_tags__().estimator_type if hasattr(model, "__sklearn_tags__") else None
    return {"regressor": "regression", "outlier_detector": "novelty"}.get(kind or "", "classification")


def is_precomputed(model: Any) -> bool:
    """Whether an estimator, ours or scikit-learn's, takes kernel values or distances in place of features."""
    if not isinstance(model, Estimator):
        return hasattr(model, "__sklearn_tags__") and bool(model.__sklearn_tags__().input_tags.pairwise)
    kernel, inner = getattr(model, "kernel", None), getattr(model, "model", None)
    return (
        is_precomputed(inner) if is_estimator(inner) else isinstance(kernel, str) and kernel == "precomputed"
    )


def clone(estimator: AnyEstimator) -> AnyEstimator:
    """An unfitted estimator with the same parameters."""
    model: Any = estimator
    if not is_estimator(model):
        return copy.deepcopy(estimator)
    return model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else _built_again(model)


def _built_again(model: Any) -> Any:
    params = model.get_params(deep=False)
    return type(model)(**{name: clone(v) if is_estimator(v) else v for name, v in params.items()})
