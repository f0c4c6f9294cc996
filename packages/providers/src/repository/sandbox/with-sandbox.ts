import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { type ProbeRun, RefuteError, type Sandbox } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { homeFolder } from '../../system/files/user-folders.js';
import type { Change } from '../git/change.js';
import { diskTree } from '../git/disk-tree.js';
import { findRepository } from '../git/find-repository.js';
import { writeTree } from '../git/write-tree.js';
import { bubblewrapRunner, writeEtc } from './bubblewrap-runner.js';
import { findBubblewrap } from './check-sandbox.js';
import { findInstalled } from './find-installed.js';
import { defaultLimits, MAX_OBSERVED_BYTES, type ProbeLimits } from './limits.js';
import { plainRunner } from './plain-runner.js';
import { type WriteLayer, withLayers } from './with-layers.js';
import { writeFixed, writeProbe } from './write-additions.js';

export interface SandboxOptions {
  /** The top of the checkout, whose installed dependencies are used. */
  root?: string;
  /** A `Change`'s. Without it the copy is of the working tree, and there is no code from before. */
  writeFiles?: Change['writeFiles'];
  /** For finding bubblewrap and the toolchains. None of it reaches a probe. */
  env: Environment;
  /** For each run. Default: two minutes. */
  timeoutMs?: number;
  limits?: Partial<Omit<ProbeLimits, 'timeMs'>>;
  /** More files and folders for a probe to read. */
  mounts?: readonly string[];
  /** Runs probes with no sandbox, for a machine that is itself throwaway. */
  unsafe?: boolean;
  signal?: AbortSignal;
}

const OUTPUT_LENGTH = 4000;
const RULES = [
  'The command runs in a shell at the root of a copy of the repository. There is no network, and nothing can be installed.',
  'The copy has no .git and no other ignored file, so nothing is built: import the sources, not build output.',
];

async function workingTreeWriter({ root, env, signal }: SandboxOptions): Promise<WriteLayer> {
  const repository = root ? await findRepository({ cwd: root, env, signal }) : undefined;
  if (repository?.root)
    return async (dir, room) => writeTree(await diskTree(repository), dir, undefined, room);
  throw new RefuteError('input', (name) => `${name('prove')} needs a git repository with the code in it.`, {
    setting: 'prove',
  });
}

function trimmed({ observed, output, limit }: ProbeRun): ProbeRun {
  const isTooLong = observed !== null && Buffer.byteLength(observed) > MAX_OBSERVED_BYTES;
  const passed = limit ?? (isTooLong ? 'output' : undefined);
  const end = output.trim().slice(-OUTPUT_LENGTH);
  return passed ? { observed: null, output: end, limit: passed } : { observed, output: end };
}

/**
 * Runs `use` with a sandbox for probes, then deletes its copies, even when this process is ended. Where there
 * is no sandbox it rejects first, with the cure.
 */
export async function withSandbox<T>(
  options: SandboxOptions,
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const { env, writeFiles } = options;
  const bubblewrap = options.unsafe ? undefined : await findBubblewrap(env, options.signal);
  const writeShared: WriteLayer = writeFiles
    ? (dir, room) => writeFiles('after', dir, 'unchanged', room)
    : await workingTreeWriter(options);
  const installed = await findInstalled({ ...options, root: options.root && (await realpath(options.root)) });
  const limits = { ...defaultLimits(), ...options.limits };
  limits.timeMs = options.timeoutMs ?? limits.timeMs;

  return withLayers(async ({ scratch, newFolder, writeLayer, writeLargeLayer }) => {
    const etc = join(scratch, 'etc');
    await writeEtc(etc);
    const layout = {
      ...installed,
      etc,
      home: homeFolder(env),
      hasOverlays: bubblewrap?.hasOverlays ?? false,
    };
    const runner = bubblewrap ? bubblewrapRunner(bubblewrap.program, layout) : plainRunner(installed, env);
    // Written once for all runs, while the models look for findings.
    const shared = writeLargeLayer(writeShared);
    const [change, before] = (['after', 'before'] as const).map(
      (side) => writeFiles && writeLayer((dir) => writeFiles(side, dir, 'changed')),
    );
    const written = Promise.allSettled([shared, change, before]);

    const run: Sandbox['run'] = async (probe, side, { signal } = {}) => {
      if (side.kind === 'before' && !before)
        throw new RefuteError('input', 'There is no code from before the change to run it on.');
      const own = side.kind === 'before' ? before : change;
      const layers = await Promise.all(own ? [shared, own] : [shared]);
      const additions = await newFolder();
      await writeProbe(probe, { layers, additions, mounted: installed.inside });
      if (side.kind === 'fix') await writeFixed(side.fix, layers, additions);
      return trimmed(await runner({ layers, additions, command: probe.command, limits, signal }));
    };
    const description = [...RULES, `A run may take ${limits.timeMs / 1000} s.`, installed.description].join(
      '\n',
    );
    try {
      return await use({ description, run });
    } finally {
      await written;
    }
  });
}
