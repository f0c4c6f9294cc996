name: Release

on:
  workflow_run:
    workflows: [CI]
    types: [completed]
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency: release

jobs:
  release:
    # Only for the very commit that CI has just passed.
    if: >-
      github.event.workflow_run.conclusion == 'success' &&
      github.event.workflow_run.event == 'push' &&
      github.event.workflow_run.head_sha == github.sha
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          # Changesets needs the history and the tags.
          fetch-depth: 0
      - uses: ./.github/actions/set-up
        with:
          node-version: 24
      # With changesets pending, this opens a pull request. Without, it tags each new version and makes its release.
      - uses: changesets/action@v1
        id: changesets
        with:
          version: npm run version-packages
          publish: node scripts/run.js changeset tag
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Attach the tarballs
        if: steps.changesets.outputs.published == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
          RELEASED: ${{ steps.changesets.outputs.publishedPackages }}
        run: |
          npm run tarballs
          npm pack --pack-destination tarballs
          jq -r '.[] | "\(.name) \(.version)"' <<< "$RELEASED" | while read -r name version; do
            gh release upload "$name@$version" "tarballs/refute-${name#@refute/}-$version.tgz"
            # The self-contained package has the CLI's version, and goes with its release.
            if [ "$name" = @refute/cli ]; then
              gh release upload "$name@$version" "tarballs/refute-$version.tgz"
            fi
          done
