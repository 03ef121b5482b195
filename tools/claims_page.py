"""Write the tables of chapters/claims.md from the stored results. The text around them is kept."""

import re

from chapter_source import CHAPTERS
from markdown.extensions.toc import slugify

from twinsphere.studies.claims import claims_of, table_of

PAGE = CHAPTERS / "claims.md"
CHAPTER_OF = {
    "ha-mbsvm": "20_claims_ha_mbsvm",
    "tree": "21_claims_trees_spheres",
    "magnetic-pole": "22_claims_magnetic_pole",
    "robust-twin": "23_claims_robust_twin",
    "field": "30_the_field",
}


def table_after(marker: re.Match[str]) -> str:
    """A comment that names a study, and that study's table."""
    study = marker[1]
    table = table_of(
        claims_of(study).values(), lambda claim: f"{CHAPTER_OF[study]}.ipynb#{slugify(claim.section, '-')}"
    )
    return f"<!-- {study} -->\n\n{table}\n"


def page_text() -> str:
    """What the page should hold."""
    return re.sub(r"<!-- ([a-z-]+) -->\n(?:\n(?:\|.*\n)+)?", table_after, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
