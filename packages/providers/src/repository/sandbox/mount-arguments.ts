import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Installed } from './find-installed.js';
import { entryAt, isWithin } from './paths.js';
import type { RunPlan } from './runner.js';
import { isSystemFolder, readOnly, systemArguments, WITH_OVERLAYS } from './system-arguments.js';

/** Places inside the sandbox. */
export const HOME = '/tmp/home';
export const ADDITIONS = '/refute/additions';
export const LAYERS = '/refute/layers';
export const BUILD_CACHE = '/refute/build-cache';

export interface Layout extends Installed {
  hasOverlays: boolean;
  /** A folder with the few files of the sandbox's /etc. */
  etc: string;
  /** The user's home folder. */
  home: string;
}

/** npm keeps its machine-wide settings, and so perhaps a token, in one of these. */
const SETTINGS_AMONG_PROGRAMS = ['/usr/etc', '/usr/local/etc'];

const overlay = (sources: readonly string[], place: string): string[] => [
  ...sources.flatMap((source) => ['--overlay-src', source]),
  '--tmp-overlay',
  place,
];

/** Vite, and so Vitest, cannot load its settings unless it may write there. */
function viteFolder(mount: string, hasOverlays: boolean): string | undefined {
  if (basename(mount) !== 'node_modules') return undefined;
  const folder = join(mount, '.vite-temp');
  const usesVite = readdirSync(dirname(mount)).some((name) => /^vite(st)?\..*[jt]s$/.test(name));
  return usesVite && (hasOverlays || existsSync(folder)) ? folder : undefined;
}

/** What bubblewrap is to mount for one run, and one place on each file system that the probe can write to. */
export function mountArguments(layout: Layout, plan: RunPlan): { args: string[]; writable: string[] } {
  const { root, hasOverlays, buildCache } = layout;
  const writable = [root, '/tmp', '/dev/shm'];
  const hidden = [layout.home, ...SETTINGS_AMONG_PROGRAMS].filter(
    (folder) => isSystemFolder(dirname(folder)) && existsSync(folder),
  );
  const isVisible = (path: string): boolean =>
    isSystemFolder(path) && !hidden.some((folder) => isWithin(path, folder));
  const copy = hasOverlays
    ? overlay(plan.layers, root)
    : [...plan.layers.flatMap((layer, at) => ['--ro-bind', layer, `${LAYERS}/${at}`]), '--tmpfs', root];
  const cache =
    buildCache && hasOverlays ? overlay([buildCache], BUILD_CACHE) : ['--symlink', HOME, BUILD_CACHE];

  // A mount must not cover files of the copy, nor follow one of its links.
  const inside = layout.inside.filter((path) => entryAt(plan.layers, path) === 'absent');
  const dependencies = inside.flatMap((path) => {
    const mount = join(root, path);
    const scratch = viteFolder(mount, hasOverlays);
    if (!scratch) return readOnly(mount);
    writable.push(scratch);
    return [
      ...(hasOverlays ? overlay([mount], mount) : readOnly(mount)),
      '--tmpfs',
      scratch,
      '--remount-ro',
      mount,
    ];
  });

  const args = [
    ...(hasOverlays ? WITH_OVERLAYS : []),
    ...systemArguments(),
    ...readdirSync(layout.etc).flatMap((name) => ['--ro-bind', join(layout.etc, name), `/etc/${name}`]),
    ...['--dir', HOME],
    ...hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...layout.outside.filter((path) => !isVisible(path)).flatMap(readOnly),
    ...copy,
    ...dependencies,
    ...cache,
    ...['--ro-bind', plan.additions, ADDITIONS],
    ...[...hidden.filter((folder) => !isWithin(folder, root)), '/'].flatMap((folder) => [
      '--remount-ro',
      folder,
    ]),
    ...['--chdir', root],
  ];
  return { args, writable };
}
