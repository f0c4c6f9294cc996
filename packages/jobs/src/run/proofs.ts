import { RefuteError, type Sandbox } from '@refute/core';
import { type Change, withSandbox } from '@refute/providers';
import type { Settings } from '../settings/index.js';
import { type JobContext, notify, pathFrom } from './context.js';

/** Runs `work` with a sandbox on this code if the settings ask for proofs, and otherwise without one. */
export function withProofs<Result>(
  code: Pick<Change, 'root' | 'writeFiles'> | undefined,
  settings: Settings,
  context: JobContext,
  work: (sandbox?: Sandbox) => Promise<Result>,
): Promise<Result> {
  const { prove, proveTimeout, mount, sandbox, saveProofs } = settings;
  if (!prove) {
    if (saveProofs === undefined) return work();
    throw new RefuteError('input', (name) => `${name('saveProofs')} needs ${name('prove')}.`, {
      setting: 'prove',
    });
  }
  if (!code?.root && !code?.writeFiles) {
    throw new RefuteError(
      'input',
      (name) => `${name('prove')} runs the code, so it needs a checkout of the repository.`,
      {
        setting: 'prove',
      },
    );
  }
  const unsafe = sandbox === false;
  if (unsafe)
    notify(context, () => 'There is no sandbox: code that a model writes will run with all your rights.');
  const { env, signal } = context;
  const limits = {
    timeoutMs: proveTimeout && proveTimeout * 1000,
    mounts: mount?.map((path) => pathFrom(context, path)),
  };
  return withSandbox({ root: code.root, writeFiles: code.writeFiles, env, signal, unsafe, ...limits }, work);
}
