name: Set up
description: Node, with the caches of pnpm and turbo.

inputs:
  node-version:
    description: The version of Node.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false
    - uses: actions/cache@v5
      with:
        path: |
          ~/.npm
          ~/.local/share/pnpm/store
        key: packages-${{ hashFiles('pnpm-lock.yaml') }}
    - uses: actions/cache@v5
      with:
        path: .turbo/cache
        key: turbo-${{ hashFiles('pnpm-lock.yaml') }}-${{ github.sha }}
        restore-keys: turbo-${{ hashFiles('pnpm-lock.yaml') }}-
