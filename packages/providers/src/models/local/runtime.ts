import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { oneLine, RefuteError, toRefuteError } from '@refute/core';
import { cacheFolder } from '../../system/files/user-folders.js';
import { runProcess } from '../../system/process/run-process.js';
import type { ProviderSettings } from '../common/provider.js';
import type { GpuType, LlamaRuntime } from './llama-types.js';
import LOCK from './runtime-lock.json' with { type: 'json' };

const VERSION = LOCK['node_modules/node-llama-cpp'].version;
const BUILD_FOLDER = 'node_modules/@node-llama-cpp/';
const STAGING = '.installing-';
const DAY_MS = 86_400_000;
const NPM_ARGUMENTS = [
  'ci',
  '--prefix=.',
  '--ignore-scripts',
  '--omit=optional',
  '--no-audit',
  '--loglevel=error',
];

/** The prebuilt binaries that run on any machine of a platform. */
const BASE_BUILDS: Record<string, string> = {
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'linux-arm': 'linux-armv7l',
  'linux-riscv64': 'linux-riscv64',
  'darwin-arm64': 'mac-arm64-metal',
  'darwin-x64': 'mac-x64',
  'win32-x64': 'win-x64',
  'win32-arm64': 'win-arm64',
};

/** The builds to install beside `base` for these kinds of GPU. */
export function gpuBuilds(base: string, gpus: readonly GpuType[]): string[] {
  return gpus
    .flatMap((gpu) => [`${base}-${gpu}`, `${base}-${gpu}-ext`])
    .filter((build) => BUILD_FOLDER + build in LOCK);
}

function baseBuild(): string {
  const platform = `${process.platform}-${process.arch}`;
  const build = BASE_BUILDS[platform];
  if (build) return build;
  throw new RefuteError(
    'model',
    `The local model has no build for ${platform}. Run llama-server or Ollama and name that instead.`,
  );
}

/** Many Linux servers have GPU libraries and no GPU. */
function mayHaveGpu(): boolean {
  return (
    process.platform !== 'linux' || ['/dev/nvidiactl', '/dev/dri/renderD128', '/dev/dxg'].some(existsSync)
  );
}

export function runtimeFolder({ env }: ProviderSettings): string {
  return join(cacheFolder(env), 'runtime', `${VERSION}-${baseBuild()}${mayHaveGpu() ? '-gpu' : ''}`);
}

/** node-llama-cpp, installed into the cache folder unless it is there. */
export async function loadRuntime(settings: ProviderSettings): Promise<LlamaRuntime> {
  const folder = runtimeFolder(settings);
  if (!existsSync(folder)) await install(folder, settings);
  return importFrom(folder).catch((cause) => {
    const reason = oneLine(toRefuteError(cause).message, 200);
    const message = `The local model's runtime is damaged (${reason}). Delete ${folder} and run again.`;
    throw new RefuteError('model', message, { cause });
  });
}

async function importFrom(folder: string): Promise<LlamaRuntime> {
  const entry = pathToFileURL(join(folder, 'node_modules/node-llama-cpp/dist/index.js')).href;
  // The runtime and its child processes throw unless CI is a boolean, and some systems put their name there.
  const { CI = 'false' } = process.env;
  if (CI === '') Reflect.deleteProperty(process.env, 'CI');
  else if (!/^(true|false|0|1)$/i.test(CI)) Object.assign(process.env, { CI: 'true' });
  const runtime = await import(/* @vite-ignore */ entry);
  // The import hooks Ctrl-C, for build locks that are never taken here, and the hook can kill a run
  // before it has reported.
  createRequire(entry)('signal-exit').unload();
  return runtime;
}

/** Installs beside `folder` and renames, so that a folder that exists is always whole. */
async function install(folder: string, settings: ProviderSettings): Promise<void> {
  const progress = { label: `Installing node-llama-cpp ${VERSION}`, doneBytes: 0 };
  await mkdir(dirname(folder), { recursive: true });
  await removeAbandoned(dirname(folder));
  const staging = await mkdtemp(join(dirname(folder), STAGING));
  settings.onProgress?.({ ...progress, finished: false });
  try {
    const base = baseBuild();
    await installLocked(staging, [base], settings);
    const gpus = mayHaveGpu() ? await (await importFrom(staging)).getLlamaGpuTypes('supported') : [];
    const more = gpuBuilds(base, gpus);
    if (more.length > 0) await installLocked(staging, [base, ...more], settings);
    await rename(staging, folder).catch((error) => {
      // Unless another run finished first.
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 5 });
    settings.onProgress?.({ ...progress, finished: true });
  }
}

/** What killed runs left behind. A recent folder may belong to a run that is still going. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of (await readdir(parent)).filter((entry) => entry.startsWith(STAGING))) {
    const found = await stat(join(parent, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > DAY_MS)
      await rm(join(parent, name), { recursive: true, force: true });
  }
}

/** The user's own npm fetches the packages, so that their registry and proxy hold; the lock fixes every byte. */
async function installLocked(
  folder: string,
  builds: string[],
  { env, signal }: ProviderSettings,
): Promise<void> {
  const names = ['node-llama-cpp', ...builds.map((build) => `@node-llama-cpp/${build}`)];
  const manifest = { dependencies: Object.fromEntries(names.map((name) => [name, VERSION])) };
  const wanted = Object.entries(LOCK).filter(
    ([path]) => !path.startsWith(BUILD_FOLDER) || builds.includes(path.slice(BUILD_FOLDER.length)),
  );
  const lock = { lockfileVersion: 3, packages: { '': manifest, ...Object.fromEntries(wanted) } };
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
  await writeFile(join(folder, 'package-lock.json'), JSON.stringify(lock));

  const options = { cwd: folder, env, signal };
  const { code, stderr } = await runProcess('npm', NPM_ARGUMENTS, options).catch((cause) => {
    const message = `The local model's runtime is installed with npm. ${toRefuteError(cause).message} Install npm and run again.`;
    throw new RefuteError('model', message, { cause });
  });
  if (code === 0) return;
  throw new RefuteError(
    'model',
    `npm could not install the local model's runtime (${oneLine(stderr, 300)}). Check the network and npm's registry, then run again.`,
  );
}
