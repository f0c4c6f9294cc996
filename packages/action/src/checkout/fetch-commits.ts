import { context } from '@actions/github';
import { runGit, tryGit } from '@refute/providers';

const TIMEOUT_MS = 300_000;

/** Gives git the token for GitHub's address alone, through the environment: it reaches no file and no command line. */
function withToken(token: string): Record<string, string> {
  const key = `http.${context.serverUrl.replace(/\/*$/, '/')}.extraheader`;
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    GIT_CONFIG_COUNT: '2',
    // An empty value drops the header that actions/checkout may have left. GitHub refuses two.
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: '',
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: Basic ${credentials}`,
  };
}

/** Adds the commits that the checkout lacks to its objects. No file, ref or index changes, and no hook runs. */
export async function fetchCommits(commits: string[], cwd: string, token: string): Promise<void> {
  const missing: string[] = [];
  for (const commit of commits) {
    const { code } = await tryGit(['cat-file', '-e', '--end-of-options', `${commit}^{commit}`], { cwd });
    if (code !== 0) missing.push(commit);
  }
  if (missing.length === 0) return;
  const shallow = await runGit(['rev-parse', '--is-shallow-repository'], { cwd });
  // A depth would make a whole clone shallow for the steps that follow.
  const depth = shallow.trim() === 'true' ? ['--depth=1'] : [];
  const quiet = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--no-auto-gc'];
  await runGit(['fetch', ...quiet, ...depth, '--', 'origin', ...missing], {
    cwd,
    env: withToken(token),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
}
