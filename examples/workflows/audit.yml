# Replace OWNER/research@main with the repository that holds this project, and a commit.
name: Audit the white paper

on:
  pull_request:
    paths: [docs/white-paper.md]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/research@main
        with:
          audit: docs/white-paper.md
