import { posix } from 'node:path';
import { RefuteError } from '@refute/core';
import type { TeamFiles } from '@refute/jobs';
import { decodeText } from '@refute/providers';
import type { GitHub } from '../github/client.js';

const LINK_MODE = '120000';

interface Entry {
  mode: string;
  type: string;
  sha: string;
}

/** A commit's files, through GitHub's API. One request lists them all, unless they are too many for it. */
export async function hostedFiles({ api, repo }: GitHub, commit: string): Promise<TeamFiles> {
  const folders = new Map<string, Map<string, Entry>>();
  const route = 'GET /repos/{owner}/{repo}/git/trees/{tree_sha}';
  const { data: whole } = await api.request(route, { ...repo, tree_sha: commit, recursive: '1' });
  for (const entry of whole.truncated ? [] : whole.tree) {
    const folder = posix.dirname(entry.path);
    folders.set(folder, (folders.get(folder) ?? new Map()).set(posix.basename(entry.path), entry));
  }

  async function entriesOf(folder: string): Promise<Map<string, Entry>> {
    if (whole.truncated && !folders.has(folder)) {
      const entry = folder === '.' ? { type: 'tree', sha: commit } : await entryAt(folder);
      const listing = entry?.type === 'tree' && (await api.request(route, { ...repo, tree_sha: entry.sha }));
      folders.set(folder, new Map(listing ? listing.data.tree.map((each) => [each.path, each]) : []));
    }
    return folders.get(folder) ?? new Map();
  }

  async function entryAt(path: string): Promise<Entry | undefined> {
    return (await entriesOf(posix.dirname(path))).get(posix.basename(path));
  }

  async function textOf({ sha }: Entry, path: string): Promise<string> {
    const { data } = await api.rest.git.getBlob({ ...repo, file_sha: sha });
    return decodeText(Buffer.from(data.content, 'base64'), path);
  }

  return {
    list: async (folder) => [...(await entriesOf(folder)).keys()],
    async read(path) {
      const entry = await entryAt(path);
      if (entry?.type !== 'blob') return undefined;
      const text = await textOf(entry, path);
      if (entry.mode !== LINK_MODE) return text;
      // CLAUDE.md is often a link to AGENTS.md.
      const target = await entryAt(posix.join(posix.dirname(path), text));
      const isAlike = posix.extname(text) === posix.extname(path);
      if (isAlike && target?.type === 'blob' && target.mode !== LINK_MODE) return textOf(target, path);
      throw new RefuteError('input', `${path} is a link to no file of its kind. Put the file itself there.`);
    },
  };
}
