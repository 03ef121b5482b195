"""The papers' claims, each judged from the stored results by the rule in `rule.py`.

Each module has a function `claims`, which gives them by a short name.
"""

from importlib import import_module

from twinsphere.models.base.parameters import one_of
from twinsphere.studies import STUDIES
from twinsphere.studies.claims.rule import Claim, Interval, leads, paired, table_of, values_of

__all__ = ["Claim", "Interval", "claims_of", "leads", "paired", "table_of", "values_of"]


def claims_of(study: str) -> dict[str, Claim]:
    """The claims that a study tests."""
    one_of(*STUDIES).check("study", study)
    return dict(import_module(f"{__name__}.{study.replace('-', '_')}").claims())
