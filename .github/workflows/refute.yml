# Puts each pull request before the panel. docs/action.md has the workflow to copy.
name: refute

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

# A new push ends the review of the last one.
concurrency:
  group: refute-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  refute:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # Lets the examiner look things up. The second commit is the base, for its .gitattributes.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false

      # In your repository, write OWNER/refute/packages/action@COMMIT.
      # A local path runs the pull request's own copy of the Action: never use one on pull_request_target.
      - uses: ./packages/action
        with:
          api-key: ${{ secrets.REFUTE_API_KEY }}
          # Both may be unset.
          model: ${{ vars.REFUTE_MODEL }}
          base-url: ${{ vars.REFUTE_BASE_URL }}
