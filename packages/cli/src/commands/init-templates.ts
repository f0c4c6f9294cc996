export const CONFIG = `# yaml-language-server: $schema=config.schema.json
# refute's settings for this repository. A key is a long flag; a flag that is typed wins.
# "refute doctor" shows each setting and where it came from.

# model: anthropic:NAME
# ignore: ["docs/**", "*.snap"]
# budget: 400000

# For one command only:
# review:
#   refuters: 3
#   fail-on: minor
`;

const shellQuote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** `fallback` is the command line that runs refute where it is not on the PATH. */
export function prePushHook(fallback: string[]): string {
  const define = `command -v refute >/dev/null || refute() { ${fallback.map(shellQuote).join(' ')} "$@"; }\n`;
  return `#!/bin/sh
# Reviews what is pushed. A finding, or a review that could not finish, stops the push.
# To push all the same: git push --no-verify
${fallback.length > 0 ? define : ''}
review() {
  refute review --plain "$1" </dev/null && return
  echo 'refute stopped this push. Mend it, or run "refute dismiss ID --reason TEXT" and commit, or push with --no-verify.' >&2
  exit 1
}

while read -r _ pushed ref theirs; do
  case $ref in refs/heads/*) ;; *) continue ;; esac
  # All zeros is a branch being deleted.
  case $pushed in *[!0]*) ;; *) continue ;; esac
  if git cat-file -e "$theirs^{commit}" 2>/dev/null; then
    review "$theirs..$pushed"
    continue
  fi
  # A new branch: the commits that no remote has.
  first=$(git rev-list --topo-order "$pushed" --not --remotes | tail -n 1)
  [ -n "$first" ] || continue
  if start=$(git rev-parse --quiet --verify "$first^"); then
    review "$start..$pushed"
  else
    review "$first"
    review "$first..$pushed"
  fi
done
`;
}

export const WORKFLOW = `# Store your provider's key as the secret REFUTE_API_KEY. Replace OWNER with the GitHub account that
# holds your copy of refute, and COMMIT with a full commit id of that copy.
name: refute
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: refute-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true
jobs:
  refute:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/refute/packages/action@COMMIT
        with:
          mode: review
          api-key: \${{ secrets.REFUTE_API_KEY }}
          # For a server of your own. Without it, a model with no prefix is asked for at OpenRouter.
          # base-url: https://models.example.com/v1
`;

export const STOP_HOOK = {
  hooks: { Stop: [{ hooks: [{ type: 'command', command: 'refute stop-hook', timeout: 600 }] }] },
};
