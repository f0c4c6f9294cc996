import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { RefuteError, type Workspace } from '@refute/core';
import { readText } from '@refute/providers';

export const TEAM_FOLDER = '.refute';

/** Where a team's files are read from: the disk, a commit, or a code host. Paths are from the repository's top. */
export interface TeamFiles {
  /** Undefined if there is no such file. Rejects if there is one that cannot be read. */
  read(path: string): Promise<string | undefined>;
  /** The names in a folder; none if there is no such folder. */
  list(folder: string): Promise<string[]>;
}

/** The top of the working tree that holds `dir`, or `dir` itself outside one. It starts no git, so a claim stays quick. */
export function topFolder(dir: string): string {
  for (let folder = resolve(dir); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
    if (dirname(folder) === folder) return resolve(dir);
  }
}

/** The path of an existing file in `.refute/`. A clone may hold links, and none may lead out of that folder. */
export function confined(root: string, path: string): string {
  const real = realpathSync(join(root, path));
  if (`${real}${sep}`.startsWith(join(realpathSync(root), TEAM_FOLDER, sep))) return real;
  throw new RefuteError(
    'input',
    `${path} leads out of ${TEAM_FOLDER}/ by a link. Put the file itself there.`,
  );
}

/** The `.refute/` folder of a working tree. */
export function filesOnDisk(root: string): TeamFiles {
  const exists = (path: string): boolean => existsSync(join(root, path));
  return {
    read: async (path) => (exists(path) ? readText(confined(root, path)) : undefined),
    list: async (folder) => (exists(folder) ? readdirSync(confined(root, folder)) : []),
  };
}

export function filesOfWorkspace(workspace: Pick<Workspace, 'read' | 'list'>): TeamFiles {
  // Each file that is missing asks for its folder, mostly the same one.
  const listed = new Map<string, Promise<string[]>>();
  const list = (folder: string): Promise<string[]> => {
    const names =
      listed.get(folder) ??
      workspace.list(folder).catch((error) => {
        if (error instanceof RefuteError && error.code === 'input') return [];
        throw error;
      });
    listed.set(folder, names);
    return names;
  };
  return {
    list,
    async read(path) {
      try {
        return (await workspace.read(path)).text;
      } catch (error) {
        const { dir, base } = posix.parse(path);
        if ((await list(dir)).includes(base)) throw error;
        return undefined;
      }
    },
  };
}
