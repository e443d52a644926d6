# Replace OWNER/research@main with the repository that holds this project, and a commit.
name: Research a question

on:
  workflow_dispatch:
    inputs:
      question:
        description: What to research
        required: true

permissions:
  contents: read

jobs:
  research:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - id: research
        uses: OWNER/research@main
        with:
          question: ${{ inputs.question }}
          depth: medium
          budget: 5
          time: 30
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: always() && steps.research.outputs.workspace != ''
        with:
          name: research
          path: ${{ steps.research.outputs.workspace }}
