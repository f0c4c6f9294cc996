import { expect, onTestFinished } from 'vitest';
import { httpServer, sendJson } from '../http-server.js';
import { answerGraphql } from './graphql.js';
import { FORBIDDEN, NOT_FOUND, ROUTES } from './routes.js';

export const TOKEN = 'ghs_token-of-the-job';
export const JOB_USER = { login: 'github-actions[bot]', type: 'Bot' };

/**
 * A GitHub on loopback for one pull request, which keeps what is posted. The test fails on a request that it
 * does not know. With `enterprise`, it has that product's paths.
 */
export async function githubServer(pull, options = {}) {
  const { user = JOB_USER, canWrite = true, canResolve = canWrite, enterprise = false } = options;
  const [rest, graphql] = enterprise ? ['/api/v3', '/api/graphql'] : ['', '/graphql'];
  let lastId = 1000;
  const state = {
    pull,
    user,
    comments: [],
    reviews: [],
    reviewComments: [],
    /** The ids of the comments that open a resolved thread. */
    resolved: new Set(),
    canResolve,
    nextId: () => ++lastId,
  };
  const calls = [];
  const strays = [];
  const interceptors = new Map();

  function answer({ method, url: target, headers, body }) {
    const url = new URL(target, server.url);
    if (!headers['user-agent']) return FORBIDDEN;
    if (headers.authorization?.replace(/^(token|bearer) /i, '') !== TOKEN)
      return { status: 401, body: { message: 'Bad credentials' } };
    const result = method === 'POST' && url.pathname === graphql && answerGraphql(state, body);
    if (result) return { body: result };

    for (const [id, [pattern, handle]] of Object.entries(ROUTES)) {
      const match = new RegExp(`^${pattern.replace(' ', ` ${rest}`)}$`).exec(`${method} ${url.pathname}`);
      if (!match) continue;
      const wantsDiff = /\.diff\b/.test(headers.accept);
      const request = { id, method, url, headers, body, wantsDiff, params: match.slice(1), at: Date.now() };
      calls.push(request);
      const serve = () => {
        request.reply = method === 'GET' || canWrite ? handle(state, request) : FORBIDDEN;
        return request.reply;
      };
      return (interceptors.get(id)?.shift() ?? serve)(serve, request);
    }
    strays.push(`${method} ${target}`);
    return NOT_FOUND;
  }

  const server = await httpServer(async (request, response) => {
    const { status = 200, headers, body, text, hangUp } = await answer(request);
    if (hangUp) response.destroy();
    else if (text === undefined) sendJson(response, status, body, headers);
    else
      response
        .writeHead(status, { 'content-type': 'application/vnd.github.v3.diff; charset=utf-8' })
        .end(text);
  });
  onTestFinished(() => expect(strays, 'requests that GitHub does not know').toEqual([]));

  return {
    ...state,
    url: server.url,
    apiUrl: `${server.url}${rest}`,
    requests: server.requests,
    calls,
    callsTo: (id) => calls.filter((call) => call.id === id),
    /** Answers for the next requests to an operation, in turn. A function gets `serve`, for the usual one. */
    intercept(id, ...answers) {
      interceptors.set(
        id,
        answers.map((each) => (typeof each === 'function' ? each : () => each)),
      );
    },
    /** A comment by someone else. */
    say(body, author = { login: 'reviewer', type: 'User' }) {
      state.comments.push({ id: state.nextId(), user: author, body });
    },
  };
}
