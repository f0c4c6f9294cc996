import { readdirSync, realpathSync } from 'node:fs';
import { openWorkspace } from '@refute/providers';
import { warn } from '../step/log.js';

/** The top folder of the checkout in the job's workspace, if there is one that can be read. */
export async function openCheckout(folder: string): Promise<string | undefined> {
  try {
    // Windows looks for a program in the working folder first, and would run the pull request's git.cmd.
    if (process.platform === 'win32' && readdirSync(folder).some((name) => /^git\./i.test(name))) {
      throw new Error('it holds a file that Windows would run in place of git.');
    }
    const root = (await openWorkspace(folder))?.root;
    // A self-hosted runner may itself lie inside some repository.
    return root === realpathSync.native(folder) ? root : undefined;
  } catch (error) {
    warn(`The checkout is not used: ${(error as Error).message}`);
    return undefined;
  }
}
