name: research
description: Research a question, run a mission or audit a report, with every statement checked against its source.
branding:
  icon: search
  color: blue

inputs:
  question:
    description: The question to research. Give exactly one of question, mission and audit.
  mission:
    description: The NAME of missions/NAME.toml.
  audit:
    description: The path of a report to check against the sources it cites.
  sources:
    description: Files, folders or URLs for a question, one a line. By default the web is searched.
  id:
    description: The id of a question's run. By default a job that is run again resumes its run.
  model:
    description: A model for every role, such as embedded. By default the keys present decide.
  depth:
    description: low, medium, high or ultra.
  budget:
    description: The most to spend, in USD.
  time:
    description: The most working time, in minutes.
  arguments:
    description: Any other flags, quoted as in a shell. Nothing in them is expanded.
  require-baseline:
    description: Fail if the mission's baseline is gone, instead of starting a new one.
    default: "false"
  state-branch:
    description: The branch that keeps the mission's state. By default research-state/NAME.
  extras:
    description: Optional packages to install, separated by spaces, such as duckduckgo.

outputs:
  status:
    description: success, partial or failed.
    value: ${{ steps.run.outputs.status }}
  exit-code:
    description: The command's own exit code.
    value: ${{ steps.run.outputs.exit-code }}
  failure-category:
    description: F1 to F5, or empty.
    value: ${{ steps.run.outputs.failure-category }}
  run-id:
    description: The run's id.
    value: ${{ steps.run.outputs.run-id }}
  cost-usd:
    description: What the run has cost.
    value: ${{ steps.run.outputs.cost-usd }}
  signals:
    description: How many signals a mission raised.
    value: ${{ steps.run.outputs.signals }}
  report-path:
    description: The report, digest or table of verdicts, in Markdown. Empty if there is none.
    value: ${{ steps.run.outputs.report-path }}
  result-path:
    description: A file holding what the command printed with --json.
    value: ${{ steps.run.outputs.result-path }}
  workspace:
    description: The folder that holds the runs.
    value: ${{ steps.prepare.outputs.workspace }}

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v7
      with:
        enable-cache: false

    # From the action's own files: on a package index, the name is somebody else's project.
    - name: Install
      id: install
      shell: bash
      env:
        INPUT_EXTRAS: ${{ inputs.extras }}
      run: |
        set -f
        flags=(--quiet --no-dev --no-editable --python 3.12)
        for extra in $INPUT_EXTRAS; do flags+=("--extra=$extra"); done
        UV_PROJECT_ENVIRONMENT="$RUNNER_TEMP/research-venv" uv sync --project "$GITHUB_ACTION_PATH" "${flags[@]}"

    - name: Check the inputs
      id: prepare
      shell: bash
      env:
        ACTION_INPUTS: ${{ toJSON(inputs) }}
      run: exec "$RUNNER_TEMP/research-venv/bin/python" -P -m research_module.cli.action prepare

    - uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.workspace }}
        key: research-${{ steps.prepare.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          research-${{ steps.prepare.outputs.key }}-${{ github.run_id }}-
          research-${{ steps.prepare.outputs.key }}-

    - name: Fetch the mission's state
      id: restore
      if: inputs.mission != ''
      shell: bash
      env:
        ACTION_INPUTS: ${{ toJSON(inputs) }}
      run: exec "$RUNNER_TEMP/research-venv/bin/python" -P -m research_module.cli.action restore

    - name: Run
      id: run
      shell: bash
      env:
        ACTION_INPUTS: ${{ toJSON(inputs) }}
      run: exec "$RUNNER_TEMP/research-venv/bin/python" -P -m research_module.cli.action run

    - name: Push the mission's state
      id: save
      if: always() && steps.restore.outcome == 'success'
      shell: bash
      env:
        ACTION_INPUTS: ${{ toJSON(inputs) }}
      run: exec "$RUNNER_TEMP/research-venv/bin/python" -P -m research_module.cli.action save

    - uses: actions/cache/save@v4
      if: always() && steps.prepare.outcome == 'success'
      with:
        path: ${{ steps.prepare.outputs.workspace }}
        key: research-${{ steps.prepare.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
