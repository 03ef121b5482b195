site_name: twinsphere
site_description: Twin-plane and hypersphere support vector machines, derived and built from scratch
docs_dir: chapters
use_directory_urls: false  # so that site/index.html opens from the disk, with no server

exclude_docs: |
  *.py
  jupytext.toml
  /contents.ipynb
  __pycache__/

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # Material would fetch its fonts from Google
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Use the dark theme
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Use the light theme
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections

extra_css:
  - assets/book.css

hooks:
  - tools/notebook_pages.py
  - tools/explorer_pages.py
  - tools/source_pages.py
  - tools/downloads.py
  - tools/mathml.py
  - tools/page_parts.py
  - tools/equation_links.py

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [lib]
          options:
            docstring_style: google
            docstring_section_style: list
            extensions: [tools/default_values.py]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - md_in_html
  - tables
  - toc:
      permalink: true
      toc_depth: 3
  - pymdownx.arithmatex:
      generic: true
      inline_syntax: [dollar]
      block_syntax: [dollar]
  - pymdownx.highlight
  - pymdownx.superfences

nav:
  - Start:
      - About this book: index.md
      - Playground: playground.md
      - Which model when: which-model.md
      - Notation: notation.md
      - Glossary: glossary.md
  - Tools:
      - 1. Kernels: 01_kernels.md
      - 2. Duality and quadratic programs: 02_duality.md
      - 3. The soft-margin SVM: 03_soft_margin.md
      - 4. Many classes: 04_many_classes.md
  - HA-MBSVM:
      - 5. Hyperspheres: 05_hyperspheres.md
      - 6. Twin planes: 06_twin_planes.md
      - 7. The multiple birth SVM: 07_multiple_birth.md
      - 8. Sorting classes into blocks: 08_blocks.md
      - 9. Fruit flies: 09_fruit_flies.md
      - 10. HA-MBSVM: 10_ha_mbsvm.md
  - Relatives:
      - 11. Trees of SVMs: 11_trees.md
      - 12. A sphere per class: 12_sphere_classifiers.md
      - 13. Fuzzy memberships: 13_memberships.md
      - 14. The magnetic pole: 14_magnetic_pole.md
      - 15. Least-squares twins: 15_least_squares_twins.md
      - 16. The robust fuzzy twin: 16_robust_twin.md
  - Evidence:
      - 17. Tuning and selection bias: 17_tuning.md
      - 18. Friedman and Nemenyi: 18_friedman_nemenyi.md
      - 19. Making it fast: 19_speed.md
      - "20. Claims: HA-MBSVM": 20_claims_ha_mbsvm.md
      - "21. Claims: trees and spheres": 21_claims_trees_spheres.md
      - "22. Claims: the magnetic pole": 22_claims_magnetic_pole.md
      - "23. Claims: the robust twin": 23_claims_robust_twin.md
  - Going further:
      - 24. Regression: 24_regression.md
      - 25. Design your own twin: 25_design_your_own_twin.md
      - 26. The family: 26_the_family.md
      - 27. Why margins generalise: 27_why_margins_generalise.md
      - 28. Scores and probabilities: 28_scores_and_probabilities.md
      - 29. A case study: 29_case_study.md
      - 30. The whole field compared: 30_the_field.md
  - Appendix:
      - "31. Appendix: inside the exact solver": 31_inside_the_solver.md
  - Assignments:
      - 1. Kernels: handouts/a1_kernels.md
      - 2. Duality and a solver: handouts/a2_duality.md
      - 3. A sphere with anomalies: handouts/a3_svdd.md
      - 4. Twin planes: handouts/a4_planes.md
      - 5. Blocks: handouts/a5_blocks.md
      - 6. A swarm: handouts/a6_swarm.md
      - 7. Weights: handouts/a7_weights.md
      - 8. A fair comparison: handouts/a8_comparison.md
      - 9. Design and test a loss: handouts/a9_loss.md
      - 10. Probabilities on a rare class: handouts/a10_probabilities.md
  - The papers:
      - The papers' claims: claims.md
      - Errata: errata.md
      - References: references.md
  - Reference:
      - Installing: reference/installing.md
      - A first task: reference/first-task.md
      - Writing a model: reference/writing-a-model.md
      - API: reference/api.md
      - Command line: reference/command-line.md
      - Comparing models: reference/comparing.md
      - Data sets: reference/datasets.md
      - File formats: reference/file-formats.md
      - Model files: reference/model-files.md
      - Benchmarks: reference/benchmarks.md
      - Teaching: reference/teaching.md
      - Contributing: reference/contributing.md
