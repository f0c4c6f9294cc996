import { setTimeout as sleep } from 'node:timers/promises';
import { info } from '@actions/core';
import { context, getOctokit } from '@actions/github';
import { oneLine, RefuteError, toRefuteError } from '@refute/core';

const ATTEMPTS = 3;
const TIMEOUT_MS = 60_000;
/** The hourly limit can be most of an hour from its reset, and a runner is paid by the minute. */
const LONGEST_WAIT_SECONDS = 120;
const UNSTATED_WAIT_SECONDS = 60;

export interface GitHub {
  api: ReturnType<typeof getOctokit>;
  repo: { owner: string; repo: string };
}

interface Failure {
  status?: number;
  message: string;
  response?: { headers: Record<string, string | undefined> };
}

/** A request that GitHub refused, or that got no answer, which has status 500. */
export class GitHubError extends RefuteError {
  readonly status: number;

  constructor(failure: Failure) {
    const { status = 500, response, message } = failure;
    const limited = rateLimitWait(failure) !== undefined;
    const what = response ? `GitHub answered ${status}` : 'GitHub could not be reached';
    super(limited ? 'rate-limit' : 'network', `${what}: ${oneLine(message, 300).replace(/\.$/, '')}.`);
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof GitHubError && error.code !== 'rate-limit' && statuses.includes(error.status);
}

/** The error's words, with the cure where the token is at fault. */
export function explain(error: unknown, permissions: string): string {
  const cure = hasStatus(error, 401, 403, 404) ? `The token needs ${permissions}.` : 'Run the job again.';
  return `${toRefuteError(error).message} ${cure}`;
}

/** In seconds. A 403 is a rate limit only when it says so: otherwise the token lacks a permission. */
function rateLimitWait({ status, message, response }: Failure): number | undefined {
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  if (/^\d+$/.test(headers['retry-after'] ?? '')) return Number(headers['retry-after']);
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0)
    return Math.max(1, reset - Date.now() / 1000 + 1);
  return status === 429 || /rate limit/i.test(message) ? UNSTATED_WAIT_SECONDS : undefined;
}

function retryWait(failure: Failure, method: string, attempt: number): number | undefined {
  // A POST that ended in a server's error may have been carried out, and would be posted twice.
  const repeatable = (failure.status ?? 500) >= 500 && method !== 'POST';
  const wait = rateLimitWait(failure) ?? (repeatable ? attempt : Number.POSITIVE_INFINITY);
  return attempt < ATTEMPTS && wait <= LONGEST_WAIT_SECONDS ? wait : undefined;
}

/** The API at `GITHUB_API_URL`. Requests wait out rate limits, and reject with a `GitHubError`. */
export function connectGitHub(token: string): GitHub {
  const api = getOctokit(token, { baseUrl: context.apiUrl.replace(/\/+$/, ''), userAgent: 'refute-action' });
  api.hook.wrap('request', async (request, options) => {
    options.headers['x-github-api-version'] = '2022-11-28';
    for (let attempt = 1; ; attempt++) {
      options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
      try {
        return await request(options);
      } catch (thrown) {
        const error = new GitHubError(thrown as Failure);
        const wait = retryWait(thrown as Failure, options.method, attempt);
        if (wait === undefined) throw error;
        info(`A request to GitHub failed (${error.status}). Trying again in ${Math.ceil(wait)} s.`);
        await sleep(wait * 1000);
      }
    }
  });
  return { api, repo: context.repo };
}
