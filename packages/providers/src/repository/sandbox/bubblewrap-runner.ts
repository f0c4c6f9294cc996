import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { MAX_OBSERVED_BYTES } from './limits.js';
import { ADDITIONS, BUILD_CACHE, HOME, LAYERS, type Layout, mountArguments } from './mount-arguments.js';
import { runLimited } from './run-limited.js';
import type { Runner } from './runner.js';
import { watchUsage } from './watch-usage.js';

const STARTED = 'refute: started\n';
const OBSERVED = 'refute: observed\n';
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

/**
 * Completes the copy, runs the command in $1 with all its output on standard output, and hands out the observation
 * on standard error. So no folder of the user's machine is writable, and no file that a probe made is opened on it.
 */
const SCRIPT = `
ulimit -c 0
tools() { PATH=${SYSTEM_PATH} "$@"; }
for layer in ${LAYERS}/*; do [ ! -d "$layer" ] || tools cp -RPp "$layer/." . || exit; done
tools cp -R ${ADDITIONS}/. . || exit
printf '${STARTED}' >&2
exec 3>&2 2>&1
shell=/bin/sh
if [ -x /bin/bash ]; then shell=/bin/bash; fi
$shell -c "$1" 3>&-
if [ -f "$REFUTE_OBSERVED" ] && [ ! -L "$REFUTE_OBSERVED" ]; then
  printf '${OBSERVED}' >&3
  tools head -c ${MAX_OBSERVED_BYTES + 1} "$REFUTE_OBSERVED" >&3
fi
`;

/** Test runners look up localhost, and the current user. */
export async function writeEtc(folder: string): Promise<void> {
  await mkdir(folder);
  await writeFile(join(folder, 'hosts'), '127.0.0.1 localhost\n::1 localhost\n');
  await writeFile(
    join(folder, 'passwd'),
    `probe:x:${process.getuid?.()}:${process.getgid?.()}::${HOME}:/bin/sh\n`,
  );
}

export function bubblewrapRunner(program: string, layout: Layout): Runner {
  // This is bubblewrap's own environment too, which a probe can read in /proc.
  const env = {
    ...layout.variables,
    PATH: [...layout.path, SYSTEM_PATH].join(':'),
    HOME,
    LANG: 'C.UTF-8',
    CI: '1',
    NO_COLOR: '1',
    GOCACHE: BUILD_CACHE,
    REFUTE_OBSERVED: '/tmp/refute-observed',
  };
  return async (plan) => {
    const { args, writable } = mountArguments(layout, plan);
    const line = [...args, '/bin/sh', '-c', SCRIPT, 'sh', plan.command];
    let stopWatching: (() => void) | undefined;
    const { stdout, stderr, limit } = await runLimited(program, line, plan, {
      cwd: '/',
      env,
      onStderr(text, pid, stop) {
        if (text.includes(STARTED)) stopWatching ??= watchUsage({ pid, writable, limits: plan.limits }, stop);
      },
    }).finally(() => stopWatching?.());
    if (!stopWatching && !limit)
      throw new RefuteError('input', `The sandbox did not start: ${oneLine(stderr, 300)}`);
    const at = stderr.indexOf(OBSERVED);
    return { observed: at < 0 ? null : stderr.slice(at + OBSERVED.length), output: stdout, limit };
  };
}
