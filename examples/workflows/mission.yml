# Replace OWNER/research@main with the repository that holds this project, and a commit.
# Commit missions/rivals.toml, then start the workflow once by hand to store the baseline.
name: Watch our rivals

on:
  schedule:
    - cron: "17 6 * * 1-5"
  workflow_dispatch:

concurrency: mission-rivals

jobs:
  watch:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # for the branch research-state/rivals
      issues: write
    steps:
      - uses: actions/checkout@v5
      - id: mission
        uses: OWNER/research@main
        with:
          mission: rivals
          require-baseline: ${{ github.event_name == 'schedule' }}
      - name: Open an issue when something changed
        if: steps.mission.outputs.signals > 0
        env:
          GH_TOKEN: ${{ github.token }}
          DIGEST: ${{ steps.mission.outputs.report-path }}
        run: gh issue create --title "Rivals, $(date +%F)" --body-file "$DIGEST"
