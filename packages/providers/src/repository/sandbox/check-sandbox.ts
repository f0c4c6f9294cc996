import { type NameSetting, nameAsFlag, oneLine, RefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { findProgram, pathFolders } from '../../system/process/find-program.js';
import { runProcess } from '../../system/process/run-process.js';
import { systemArguments, WITH_OVERLAYS } from './system-arguments.js';

export interface Bubblewrap {
  program: string;
  /** Without them each run copies the files, and has no build cache. */
  hasOverlays: boolean;
}

export interface SandboxStatus {
  ready: boolean;
  /** What is there, or what is wrong and its cure. */
  detail: string;
}

const INSTALL =
  'bubblewrap is not installed. Run "sudo apt-get install bubblewrap", or "micromamba install -c conda-forge bubblewrap".';
const ALLOW_NAMESPACES = [
  'It needs user namespaces. On Ubuntu, GitHub\'s runners too, run "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";',
  'elsewhere, "sudo sysctl -w user.max_user_namespaces=15000". A container must be started with leave to make them.',
].join(' ');
const SYSTEM_NAMES: Record<string, string> = { darwin: 'macOS', win32: 'Windows' };

function noSandbox(problem: string): RefuteError {
  const message = (name: NameSetting): string => `There is no sandbox for ${name('prove')}: ${problem}`;
  return new RefuteError('input', message, { setting: 'prove' });
}

/** A bubblewrap that has been seen to work here. Otherwise it rejects with the cure. */
export async function findBubblewrap(env: Environment, signal?: AbortSignal): Promise<Bubblewrap> {
  const { platform } = process;
  if (platform !== 'linux')
    throw noSandbox(`refute has none for ${SYSTEM_NAMES[platform] ?? platform} yet, only for Linux.`);
  const program = findProgram('bwrap', pathFolders(env));
  if (!program) throw noSandbox(INSTALL);

  const options = { cwd: '/', env: {}, timeoutMs: 30_000, signal };
  const attempt = (more: string[]): ReturnType<typeof runProcess> =>
    runProcess(program, [...systemArguments(), ...more, '/bin/sh', '-c', ':'], options);
  const withOverlay = await attempt([
    ...WITH_OVERLAYS,
    '--overlay-src',
    '/usr/bin',
    '--tmp-overlay',
    '/trial',
  ]);
  if (withOverlay.code === 0) return { program, hasOverlays: true };
  const plain = await attempt([]);
  if (plain.code === 0) return { program, hasOverlays: false };
  throw noSandbox(`bubblewrap cannot start (${oneLine(plain.stderr, 200)}). ${ALLOW_NAMESPACES}`);
}

/** Whether probes can be run here, found by starting a real sandbox. */
export async function checkSandbox(
  env: Environment,
  nameSetting: NameSetting = nameAsFlag,
): Promise<SandboxStatus> {
  try {
    const { hasOverlays } = await findBubblewrap(env);
    const slower = ', but has no overlays here, so each run copies the files; they come with version 0.10';
    return { ready: true, detail: `bubblewrap works${hasOverlays ? '' : slower}` };
  } catch (error) {
    if (!(error instanceof RefuteError)) throw error;
    return { ready: false, detail: error.messageFor(nameSetting) };
  }
}
