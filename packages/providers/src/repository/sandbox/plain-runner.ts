import { lstatSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import type { Installed } from './find-installed.js';
import { MAX_OBSERVED_BYTES } from './limits.js';
import { entryAt, isWithin } from './paths.js';
import { redirectInstalls } from './redirect-installs.js';
import { runLimited } from './run-limited.js';
import type { Runner } from './runner.js';

const WHOLE = { recursive: true, verbatimSymlinks: true };
/** What programs need to start, and to find their own version. Nothing else of the user's is passed on. */
const PASSED = /^(HOME|USERPROFILE|SYSTEMROOT|COMSPEC|PATHEXT|(LOCAL)?APPDATA|LANG)$/i;

/**
 * Runs a probe in a copy with no sandbox: it can do whatever the user can. The dependencies are copied too,
 * since through a link they would lead back to the checkout's code.
 */
export function plainRunner(installed: Installed, userEnv: Environment): Runner {
  const { root } = installed;
  return (plan) =>
    withScratchDir(async (folder) => {
      const scratch = await realpath(folder);
      const [copy, temporary, observation] = [
        join(scratch, 'copy'),
        join(scratch, 'tmp'),
        join(scratch, 'observed'),
      ];
      await mkdir(temporary);
      for (const layer of plan.layers) await cp(layer, copy, WHOLE);
      for (const path of installed.inside.filter((each) => entryAt(plan.layers, each) === 'absent')) {
        await cp(await realpath(join(root, path)), join(copy, path), WHOLE);
        await redirectInstalls(join(copy, path), root, copy);
      }
      for (const path of await filesIn(plan.additions)) {
        await mkdir(dirname(join(copy, path)), { recursive: true });
        await writeFile(join(copy, path), await readFile(join(plan.additions, path)));
      }

      const inCopy = (path: string): string => (isWithin(path, root) ? copy + path.slice(root.length) : path);
      const variables = Object.entries(installed.variables).map(([name, value = '']) => [
        name,
        inCopy(value),
      ]);
      const env = {
        ...Object.fromEntries(Object.entries(userEnv).filter(([name]) => PASSED.test(name))),
        ...Object.fromEntries(variables),
        PATH: [...installed.path, ...(userEnv.PATH ?? '').split(delimiter)].map(inCopy).join(delimiter),
        TMPDIR: temporary,
        CI: '1',
        NO_COLOR: '1',
        REFUTE_OBSERVED: observation,
      };
      const { stdout, stderr, limit } = await runLimited(plan.command, [], plan, {
        cwd: copy,
        env,
        shell: true,
      });
      const output = `${stdout}\n${stderr}`.replaceAll(copy, root);
      const written = lstatSync(observation, { throwIfNoEntry: false });
      if (!written?.isFile()) return { observed: null, output, limit };
      if (written.size > MAX_OBSERVED_BYTES) return { observed: null, output, limit: limit ?? 'output' };
      return { observed: (await readFile(observation, 'utf8')).replaceAll(copy, root), output, limit };
    });
}

async function filesIn(folder: string): Promise<string[]> {
  const paths = await readdir(folder, { recursive: true });
  return paths.filter((path) => lstatSync(join(folder, path)).isFile());
}
