# Copy this to .github/workflows/ in the repository of your notes, and set the variable
# RECALL_SOURCE there to recall's git URL, as git+https://...
name: Search regressions
on: [push, pull_request]
permissions:
  contents: read
jobs:
  cases:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$RECALL_SOURCE"
        env:
          RECALL_SOURCE: ${{ vars.RECALL_SOURCE }}
      - run: recall bench cases --data .recall/cases.yaml --baseline .recall/baseline.json --out "$RUNNER_TEMP/report"
      - if: always()
        run: cat "$RUNNER_TEMP/report/report.md" >> "$GITHUB_STEP_SUMMARY"
