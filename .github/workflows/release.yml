name: Release

on:
  push:
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          # Changesets needs the history and the tags.
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm test
      # With changesets pending, this opens a pull request. Without, it tags each new version and makes its release.
      - uses: changesets/action@v1
        id: changesets
        with:
          version: npm run version-packages
          publish: npx changeset tag
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Attach the tarballs
        if: steps.changesets.outputs.published == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
          RELEASED: ${{ steps.changesets.outputs.publishedPackages }}
        run: |
          npm run tarballs
          jq -r '.[] | "\(.name) \(.version)"' <<< "$RELEASED" | while read -r name version; do
            gh release upload "$name@$version" "tarballs/refute-${name#@refute/}-$version.tgz"
          done
