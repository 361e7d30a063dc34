# Judges a pull request's entries, and answers with a comment and the status `opjudge`. GitHub always runs the default
# branch's copy of this file, so a pull request cannot change it.
name: judge
on:
  workflow_run:
    workflows: [pull request]
    types: [completed]
permissions: {contents: read, pull-requests: write, statuses: write}
jobs:
  judge:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: self-hosted  # with opjudge, git and gh installed
    env:
      COMMIT: ${{ github.event.workflow_run.head_sha }}
      BASE: ${{ github.event.repository.default_branch }}
    steps:
      # The event does not name a pull request that comes from a fork.
      - id: find
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
        run: |
          gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f head="$HEAD" -f base="$BASE" \
            --jq 'map(select(.head.sha == env.COMMIT))[:1][] | "number=\(.number)", "author=\(.user.login)"' >>"$GITHUB_OUTPUT"
      # These files are a stranger's. Only opjudge reads them, and it confines what it runs: add no step that runs any.
      - if: steps.find.outputs.number
        uses: actions/checkout@v7
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          fetch-depth: 0
          persist-credentials: false
          allow-unsafe-pr-checkout: true
      - if: steps.find.outputs.number
        id: check
        env:
          AUTHOR: ${{ steps.find.outputs.author }}
        run: |
          echo "opjudge could not check this change; the workflow's log says why." >"$RUNNER_TEMP/comment.md"
          opjudge check --base "origin/$BASE" --author "$AUTHOR" --comment "$RUNNER_TEMP/comment.md"
      - if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ steps.find.outputs.number }}
          STATE: ${{ steps.check.outcome }}
        run: |
          gh api "repos/$GITHUB_REPOSITORY/statuses/$COMMIT" -f context=opjudge -f state="$STATE" --silent
          gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file comment.md
