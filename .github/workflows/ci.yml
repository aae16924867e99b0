name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # pip installs from this clone, which it cannot do from a shallow one
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('recall/embed/**') }}
      - uses: mamba-org/setup-micromamba@v2 # for PostgreSQL with pgvector
      - run: bash .ci/run
      - name: Post the benchmark reports
        if: always() && hashFiles('reports/*/report.md') != ''
        run: cat reports/*/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: benchmark-reports
          path: reports/
