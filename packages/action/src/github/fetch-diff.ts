import { count, type DiffFile, type OmittedFile, parseDiff, RefuteError } from '@refute/core';
import type { HostedDiff } from '@refute/jobs';
import type { Revision } from '../step/trigger.js';
import { explain, type GitHub, GitHubError, hasStatus } from './client.js';
import { readFileList } from './read-file-list.js';

/** A comparison lists no more files than this, and does not say how many there are. */
const COMPARE_LIMIT = 300;

interface Diff {
  files: DiffFile[];
  /** The paths among `files` whose changes GitHub did not give. */
  withheld: Set<string>;
  /** How many files GitHub's list leaves out. */
  unlisted: number | 'unknown';
}

const whole = (files: DiffFile[]): Diff => ({ files, withheld: new Set(), unlisted: 0 });

/** The files of the diff, or undefined where the list of files has to stand in for it. */
async function tryDiff(request: Promise<{ data: unknown }>): Promise<DiffFile[] | undefined> {
  try {
    const { data } = await request;
    const text = data instanceof ArrayBuffer ? Buffer.from(data).toString() : String(data ?? '');
    // A body that broke off is empty too, so only the list can say that nothing changed.
    return text.trim() === '' ? undefined : parseDiff(text);
  } catch (error) {
    if (!(error instanceof GitHubError) || hasStatus(error, 406, 422) || error.status >= 500)
      return undefined;
    throw error;
  }
}

async function comparison(github: GitHub, { base, head }: Revision): Promise<Diff> {
  const route = 'GET /repos/{owner}/{repo}/compare/{basehead}';
  const range = { ...github.repo, basehead: `${base}...${head}` };
  const files = await tryDiff(github.api.request(route, { ...range, mediaType: { format: 'diff' } }));
  if (files) return { ...whole(files), unlisted: files.length === COMPARE_LIMIT ? 'unknown' : 0 };
  const { files: listed } = (await github.api.request(route, range)).data;
  const complete = listed !== undefined && listed.length < COMPARE_LIMIT;
  return { ...(await readFileList(listed ?? [], github, base)), unlisted: complete ? 0 : 'unknown' };
}

async function pullRequest(github: GitHub, revision: Revision, pull_number: number): Promise<Diff> {
  const { api } = github;
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
  const pull = { ...github.repo, pull_number };
  const { changed_files } = (await api.request(route, pull)).data;
  const parsed = await tryDiff(api.request(route, { ...pull, mediaType: { format: 'diff' } }));
  // A diff that ends between two files reads like a whole one.
  const files = parsed && parsed.length >= changed_files ? parsed : undefined;
  const listed = files ? [] : await api.paginate(`${route}/files`, { ...pull, per_page: 100 });
  // Those answers are about the newest commit, and the verdict goes on the one that started the run.
  const { head } = (await api.request(route, pull)).data;
  if (head.sha !== revision.head) return comparison(github, revision);
  if (files) return whole(files);
  const unlisted = Math.max(0, changed_files - listed.length);
  return { ...(await readFileList(listed, github, revision.base)), unlisted };
}

function unlistedFiles({ unlisted }: Diff): OmittedFile[] {
  if (unlisted === 0) return [];
  const files = unlisted === 'unknown' ? 'any more files' : count(unlisted, 'more file');
  return [{ path: `(${files} that GitHub does not list)`, added: 0, removed: 0, reason: 'size' }];
}

export async function fetchDiff(github: GitHub, revision: Revision): Promise<HostedDiff> {
  try {
    const diff = await (revision.pull
      ? pullRequest(github, revision, revision.pull)
      : comparison(github, revision));
    return { ...diff, base: revision.base, unlisted: unlistedFiles(diff) };
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    const reason = explain(error, '"contents: read" and "pull-requests: read"');
    throw new RefuteError(error.code, `The diff could not be fetched. ${reason}`);
  }
}
