"""The models by their names on the command line, and the parameters that `--set` fixes."""

import ast
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import twinsphere as ts
from twinsphere.models.base.model import KernelModel
from twinsphere.models.base.parameters import check_parameters

MODELS = {
    name.lower(): kind
    for name in ts.__all__
    if isinstance(kind := getattr(ts, name), type)
    and issubclass(kind, KernelModel)
    and not kind.__module__.endswith(".base")
}
SCHEMES = {"ovo": ts.OneVsOne, "ovr": ts.OneVsRest, "dag": ts.DAG, "tree": ts.TreeSVM}
NAMES_HELP = (
    f"{', '.join(MODELS)}, treesvm; your own class, as in mymodule:MyTwin; "
    "or ovo-, ovr-, dag- or tree- before a classifier, as in ovr-svc"
)


def make_models(names: Iterable[str]) -> dict[str, Any]:
    """The models by the names to show. One that is named twice counts once."""
    models: dict[str, Any] = {}
    for shown, model in map(make_model, names):
        if _kind(models.setdefault(shown, model)) is not _kind(model):
            raise ValueError(f"two different models are both called {shown}: rename your class")
    return models


def _kind(model: Any) -> type:
    return type(getattr(model, "model", model))


def make_model(name: str) -> tuple[str, Any]:
    """The name to show, and the model. In the library's names, letter case and hyphens do not count."""
    key = name.lower().replace("-", "").replace("_", "").strip()
    if key == "treesvm":
        return "TreeSVM", ts.TreeSVM()
    if ":" in name:
        prefix, _, rest = name.strip().partition("-")
        prefix = prefix.lower() if prefix.lower() in SCHEMES else ""
        return _named(prefix, _users_class(rest if prefix else name.strip()))
    for prefix in "", *SCHEMES:
        if kind := MODELS.get(key.removeprefix(prefix)):
            return _named(prefix, kind)
    near = get_close_matches(key, [*MODELS, "treesvm", *(f"{prefix}-svc" for prefix in SCHEMES)], 1)
    hint = f" (did you mean {'svc' if key == 'svm' else near[0]}?)" if near else ""
    raise ValueError(f"there is no model {name!r}{hint}; choose from {NAMES_HELP}")


def _named(prefix: str, kind: type) -> tuple[str, Any]:
    if not prefix:
        return kind.__name__, kind()
    return f"{'Tree' if prefix == 'tree' else prefix.upper()}-{kind.__name__}", SCHEMES[prefix](kind())


def _users_class(name: str) -> type:
    source, _, own_name = name.rpartition(":")
    kind = getattr(import_users_module(source), own_name, None)
    if not (isinstance(kind, type) and hasattr(kind, "fit") and hasattr(kind, "get_params")):
        raise ValueError(f"{source} has no model called {own_name!r}")
    return kind


def import_users_module(source: str) -> ModuleType:
    """Import a Python file, or a module that is installed or in the current folder."""
    folder, name = (Path(source).parent, Path(source).stem) if source.endswith(".py") else (Path(), source)
    if source.endswith(".py") and not Path(source).is_file():
        raise ValueError(f"there is no file {source}")
    sys.path.insert(0, str(folder.resolve()))  # worker processes inherit it
    try:
        module = import_module(name)
    except Exception as error:  # whatever the user's own code raises
        raise ValueError(f"cannot import {source}: {type(error).__name__}: {error}") from None
    if source.endswith(".py") and not Path(source).samefile(getattr(module, "__file__", None) or folder):
        raise ValueError(f"cannot import {source}, since another module is called {name}: rename the file")
    return module


def fix_parameters(models: Iterable[Any], settings: list[str]) -> None:
    """Apply each NAME=VALUE to the models that have such a parameter. A search then leaves it alone."""
    models = list(models)
    # A scheme's own parameters hide those of the model inside it.
    keys = [
        {own_name(key).lower(): key for key in reversed(model.get_params()) if key != "model"}
        for model in models
    ]
    for setting in settings:
        name, _, text = (part.strip() for part in setting.partition("="))
        if not text:
            raise ValueError(f"--set takes NAME=VALUE, such as C=0.5, not {setting!r}")
        if not any(own_name(name).lower() in known for known in keys):
            choices = sorted({own_name(key) for known in keys for key in known.values()})
            raise ValueError(f"there is no parameter {name!r} to set; choose from {', '.join(choices)}")
        for model, known in zip(models, keys):
            if key := known.get(own_name(name).lower()):
                model.set_params(**{key: _value(text)})
    for model in models:
        check_parameters(model)


def own_name(key: str) -> str:
    """A parameter's name without that of the model which holds it."""
    return key.rpartition("__")[2]


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize())  # none, true, 10, 1e-3
    except (ValueError, SyntaxError, TypeError):
        return text.lower()
