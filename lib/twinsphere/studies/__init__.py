"""The papers' experiments, as short descriptions on top of `compare` (chapters 20 to 23, and 30).

A study is a module with `PARTS`, a dict from names to `Part`s. Each part makes one CSV file.
"""

from importlib import import_module

from twinsphere.models.base.parameters import one_of
from twinsphere.studies.results import Row, check_slice, read_rows, score_table, select, stored_rows
from twinsphere.studies.running import Part, Runner, score_rows, show_means, show_scores

STUDIES = {
    "ha-mbsvm": "HA-MBSVM against MBSVM and the SVM, its sensitivity and its ablation",
    "tree": "the tree of SVMs against other schemes, and the two sphere classifiers",
    "magnetic-pole": "the magnetic-pole classifier, for two classes and for novelty",
    "robust-twin": "the robust twin against the earlier twin models, with and without noise",
    "field": "all the classifiers on 41 data sets, with equal tuning effort",
}

__all__ = [
    "STUDIES",
    "Part",
    "Row",
    "Runner",
    "check_slice",
    "parts_of",
    "read_rows",
    "score_rows",
    "score_table",
    "select",
    "show_means",
    "show_scores",
    "stored_rows",
]


def parts_of(study: str) -> dict[str, Part]:
    """A study's parts, in the order in which they run. Only now is its module imported."""
    one_of(*STUDIES).check("study", study)
    return dict(import_module(f"{__name__}.{study.replace('-', '_')}").PARTS)
