"""Imports run one way, and the run-time dependencies stay few."""

import ast
import subprocess
import sys
from pathlib import Path

import twinsphere
from twinsphere.models.base.model import Model

PACKAGE = Path(twinsphere.__file__).parent
FLOORS = [
    {"assert_help", "files", "progress", "source", "templating"},
    {
        "arrays",
        "sparse",
        "threads",
        "errors",
        "kernels",
        "linalg",
        "membership",
        "neighbours",
        "wild_cells",
        "data",
    },
    {"solvers"},
    {"primal"},
    {"models"},
    {"evaluation"},
    {"plots", "report", "storage"},
    {"studies", "checking", "explorer"},
    {"cli", "__main__"},
]


def floor(name):
    return next(number for number, names in enumerate(FLOORS) if name in names)


def test_no_module_imports_from_a_later_floor():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            parts = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
            if (
                own != "__init__"
                and parts[:1] == ["twinsphere"]
                and parts[1:]
                and floor(parts[1]) > floor(own)
            ):
                wrong.append(f"{path.name} imports {node.module}")
    assert wrong == []


def test_importing_the_library_loads_nothing_heavy():
    # Some versions of scipy.linalg load scipy.sparse themselves.
    code = (
        "import sys, scipy.linalg; old = set(sys.modules); import twinsphere; print(*set(sys.modules) - old)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "pandas", "matplotlib", "scipy.stats", "scipy.sparse", "joblib"} & set(
        loaded.split()
    )


def imported_by(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    return {
        name
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names])
    }


def test_fitting_and_predicting_reach_scipy_through_one_module():
    files = [
        *PACKAGE.glob("*.py"),
        *(p for f in ("solvers", "primal", "models") for p in (PACKAGE / f).rglob("*.py")),
    ]
    users = {path.name for path in files if any(name.startswith("scipy") for name in imported_by(path))}
    assert users == {"linalg.py", "swarm.py"}  # the general optimiser returns SciPy's OptimizeResult


def test_the_librarys_models_use_nothing_private():
    kinds = [getattr(twinsphere, name) for name in twinsphere.__all__]
    models = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)]
    files = {Path(sys.modules[kind.__module__].__file__) for kind in models}
    assert len(files) > 20
    for path in files:
        names = {
            getattr(node, "attr", getattr(node, "name", None))
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
        }
        assert {name for name in names if name and name.startswith("_")} <= {"_replace", "__name__"}, (
            path.name
        )
        assert not {"twinsphere.primal.batch", "twinsphere.primal.memo", "twinsphere.threads"} & imported_by(
            path
        )
