name: joan-agents
description: Runs the Business Analyst and the Architect on your board, or checks a pull request against its approved plan.
branding: { icon: check-square, color: blue }

inputs:
  command:
    description: '"run" makes one pass over the board. "verify" checks the pull request.'
    required: true
  working-directory:
    description: The folder that holds .joan-agents.json.
    default: .
  limit:
    description: For run, the most tasks to judge in one pass.
    default: "20"
  post:
    description: For verify, whether to comment the result on the task.
    default: "false"
  show-task-text:
    description: For verify, whether the job's summary may quote the task. By default, it may in a private repository.
    default: ${{ github.event.repository.private }}

# Inputs reach the scripts as variables, so that their text is never run as code.
runs:
  using: composite
  steps:
    - name: Check the inputs
      if: inputs.command != 'run' && inputs.command != 'verify'
      shell: bash
      run: |
        echo '::error::Set the input "command" to "run" or "verify".'
        exit 2

    - name: Build the CLI
      id: build
      shell: bash
      run: |
        node "$GITHUB_ACTION_PATH/scripts/run.mjs" start --version
        touch "$RUNNER_TEMP/joan-agents-journal.jsonl"

    # The journal carries the spend from one job to the next. Nothing else is cached, since the rest holds task text.
    - name: Restore the journal
      if: inputs.command == 'run'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/joan-agents-journal.jsonl
        key: joan-journal:${{ inputs.working-directory }}:${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: "joan-journal:${{ inputs.working-directory }}:"

    # By default, a job that an issue or a comment started can read the cache but not write it. Its spend would be
    # forgotten, so each such job would get a whole day's budget. These two steps find out before anything is spent.
    - name: Try to write to the cache
      id: trial
      if: inputs.command == 'run' && github.event_name != 'schedule' && github.event_name != 'workflow_dispatch'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/joan-agents-journal.jsonl
        key: joan-trial:${{ github.run_id }}-${{ github.run_attempt }}

    - name: See whether the cache was written
      id: written
      if: steps.trial.outcome != 'skipped'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/joan-agents-journal.jsonl
        key: joan-trial:${{ github.run_id }}-${{ github.run_attempt }}
        lookup-only: true

    - name: Run the agents
      id: pass
      if: inputs.command == 'run'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LIMIT: ${{ inputs.limit }}
        CAN_SAVE: ${{ steps.written.outcome == 'skipped' || steps.written.outputs.cache-hit == 'true' }}
      run: |
        if [[ $CAN_SAVE != true ]]; then
          echo '::warning::This job cannot save its spend, so new verdicts and plans wait for a scheduled pass. Add "cache-mode: write" to the job to get them at once.'
          LIMIT=0
        fi
        echo '```text' >>"$GITHUB_STEP_SUMMARY"
        node "$GITHUB_ACTION_PATH/apps/cli/dist/index.js" run --no-task-text --limit "$LIMIT" \
          --journal "$RUNNER_TEMP/joan-agents-journal.jsonl" 2>&1 | tee -a "$GITHUB_STEP_SUMMARY"

    - name: Save the journal
      if: always() && steps.pass.outcome != 'skipped'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/joan-agents-journal.jsonl
        key: joan-journal:${{ inputs.working-directory }}:${{ github.run_id }}-${{ github.run_attempt }}

    - name: Check the pull request
      if: inputs.command == 'verify'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        POST: ${{ inputs.post }}
        SHOW_TASK_TEXT: ${{ inputs.show-task-text }}
        FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
      run: |
        if [[ $GITHUB_EVENT_NAME != pull_request ]]; then
          echo '::error::"verify" checks a pull request. Start its workflow with "on: pull_request".'
          exit 2
        fi
        flags=(--base "origin/$GITHUB_BASE_REF")
        [[ $SHOW_TASK_TEXT == true ]] || flags+=(--no-task-text)
        if [[ $FROM_FORK == true ]]; then
          flags+=(--no-model)
          printf '%s\n\n' "A fork's pull request gets no secrets, so only its files are compared with the plan, and only on a board that needs no secret." >>"$GITHUB_STEP_SUMMARY"
        elif [[ $POST == true ]]; then
          flags+=(--post)
        fi
        node "$GITHUB_ACTION_PATH/apps/cli/dist/index.js" verify "${flags[@]}" >>"$GITHUB_STEP_SUMMARY" 2>&1 || {
          status=$?
          echo "::error::The check did not pass. The job's summary says why."
          exit "$status"
        }
