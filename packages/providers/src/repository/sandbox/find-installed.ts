import { existsSync, readdirSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { pathFolders } from '../../system/process/find-program.js';
import { findDependencies, isVirtualEnvironment } from './find-dependencies.js';
import { findToolchains, virtualEnvironment } from './find-toolchains.js';
import { isWithin } from './paths.js';

/** What a probe may use of the user's machine. */
export interface Installed {
  /** Where the copy appears. Links and editable installs hold this path, and so lead into the copy. */
  root: string;
  /** Files and folders inside the checkout, from its top. */
  inside: string[];
  /** Files and folders elsewhere. */
  outside: string[];
  /** What goes before the system's folders on PATH. */
  path: string[];
  variables: Environment;
  buildCache?: string;
  description: string;
}

interface Search {
  root?: string;
  env: Environment;
  mounts?: readonly string[];
  signal?: AbortSignal;
}

const NO_CHECKOUT = '/repository';
const RUNNERS = /^(vitest|jest|mocha|ava|tap|tsx|ts-node|tsc|esbuild|vite-node|babel-node|pytest)$/;

function checkMount(spelled: string, root: string): string {
  const path = resolve(spelled);
  const refuse = (problem: string): RefuteError =>
    new RefuteError('input', (name) => `${name('mount', spelled)} ${problem}`, { setting: 'mount' });
  if (!existsSync(path)) throw refuse('does not exist.');
  if (isWithin(root, path)) throw refuse('holds the whole repository. Name only what a probe needs.');
  return path;
}

/** Those named as usual come first, before such as the environments of tox. */
const byUsualName = (one: string, other: string): number =>
  Number(/^\.?venv$/.test(basename(other))) - Number(/^\.?venv$/.test(basename(one))) ||
  one.length - other.length;

const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));

export async function findInstalled({
  root: checkout,
  env,
  mounts = [],
  signal,
}: Search): Promise<Installed> {
  const root = checkout ?? NO_CHECKOUT;
  const extra = mounts.map((mount) => checkMount(mount, root));
  const [dependencies, found] = await Promise.all([
    checkout ? findDependencies({ cwd: checkout, baseEnv: env, signal }) : [],
    findToolchains(root, env, signal),
  ]);
  const folders = dependencies.map((path) => join(root, path));
  const activated = env.VIRTUAL_ENV ? [resolve(env.VIRTUAL_ENV)] : [];
  const environments = [...new Set([...activated, ...folders.toSorted(byUsualName)])].filter(
    isVirtualEnvironment,
  );
  const pythons = environments.map((folder) => virtualEnvironment(folder, env));
  // A virtual environment comes first on PATH, so the machine's own Python is not the one that runs.
  const toolchains = [
    ...pythons.slice(0, 1),
    ...found.filter(({ name }) => !(pythons[0] && name.startsWith('python'))),
  ];

  const needed = [...pythons, ...found].flatMap((toolchain) => toolchain.mounts);
  const all = outermost([...folders, ...needed, ...extra].filter((path) => !isWithin(root, path)));
  const projectBins = [join(root, 'node_modules/.bin'), ...pythons.slice(0, 1).map(({ bin }) => bin)];
  const extraBins = [
    ...pathFolders(env).filter((folder) => extra.some((mount) => isWithin(folder, mount))),
    ...extra.map((mount) => join(mount, 'bin')),
  ];
  const runners = projectBins.filter(existsSync).flatMap((bin) => readdirSync(bin));
  const facts = {
    Toolchains: toolchains.map(({ name }) => name),
    'Also on PATH': runners.filter((name) => RUNNERS.test(name)),
    'Installed dependencies, read-only': dependencies,
    'Also mounted, read-only': extra.map((path) => (isWithin(path, root) ? relative(root, path) : path)),
  };
  return {
    root,
    inside: all.filter((path) => isWithin(path, root)).map((path) => relative(root, path)),
    outside: all.filter((path) => !isWithin(path, root)),
    path: [...projectBins, ...extraBins, ...found.map(({ bin }) => bin)].filter(existsSync),
    variables: Object.assign({}, ...toolchains.map(({ variables }) => variables)),
    buildCache: found.find(({ buildCache }) => buildCache)?.buildCache,
    description: Object.entries(facts)
      .map(([label, items]) => `${label}: ${oneLine(items.join(', '), 1000) || 'none'}.`)
      .join('\n'),
  };
}
