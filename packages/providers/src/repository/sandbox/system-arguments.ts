import { existsSync, lstatSync, readlinkSync } from 'node:fs';

const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];
/** Since bubblewrap 0.10. The first keeps a probe from mounting anything of its own. */
export const WITH_OVERLAYS: string[] = ['--unshare-user', '--disable-userns'];

const PROGRAMS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];
const SETTINGS = ['/etc/alternatives', '/etc/ld.so.cache'];

export const isSystemFolder = (path: string): boolean =>
  PROGRAMS.some((folder) => `${path}/`.startsWith(`${folder}/`));

export const readOnly = (path: string): string[] => ['--ro-bind', path, path];

/** The start of every sandbox: cut off, with the system's programs and a /tmp of its own. */
export function systemArguments(): string[] {
  const programs = PROGRAMS.filter(existsSync).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : readOnly(path),
  );
  return [
    ...ISOLATION,
    ...['--hostname', 'localhost'],
    ...programs,
    ...SETTINGS.filter(existsSync).flatMap(readOnly),
    // Root could change the kernel's settings through a writable /proc, even with no capabilities.
    ...['--proc', '/proc', '--remount-ro', '/proc'],
    ...['--dev', '/dev', '--tmpfs', '/dev/shm', '--remount-ro', '/dev'],
    ...['--tmpfs', '/tmp'],
  ];
}
