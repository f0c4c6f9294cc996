import type { Readable } from 'node:stream';
import { type NameSetting, RefuteError } from '@refute/core';
import type { Dispatcher } from 'undici';
import { LONGEST_TIMER_MS } from '../../system/timers.js';
import type { Environment } from '../common/provider.js';
import { proxyAgent, proxyFor } from '../common/proxy.js';
import { unlessAborted } from '../common/waiting.js';
import { addressOf, type Endpoint, quoteServer } from './endpoint.js';

const CONNECT_TIMEOUT_MS = 5_000;
const JSON_BODY = { 'content-type': 'application/json' };
/** An unknown host, a bad certificate, or a proxy that says no. Any other error may pass. */
const LASTING_FAILURE = /ENOTFOUND|CERT|SIGNATURE|ERR_SSL_WRONG_VERSION|Proxy response \(4/;

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

export interface HttpRequest<T> {
  path: string;
  /** Sent as JSON. Without it, the request is a GET. */
  body?: unknown;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Runs within the timeout, so a body that stalls is timed out as headers are. */
  read(response: HttpResponse): Promise<T>;
}

/** Connections to one endpoint, as many as there are calls in flight. Redirects are not followed. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #dispatcher: Dispatcher;
  readonly #proxy: string;

  constructor(endpoint: Endpoint, env: Environment) {
    this.#endpoint = endpoint;
    const { protocol } = endpoint.baseUrl;
    this.#proxy = proxyFor(env, protocol);
    this.#dispatcher = proxyAgent(env, [protocol], {
      connectTimeout: CONNECT_TIMEOUT_MS,
      // undici's own five minutes would otherwise cut a longer timeout short.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  async exchange<T>({ path, body, timeoutMs, signal, read }: HttpRequest<T>): Promise<T> {
    const { baseUrl, headers } = this.#endpoint;
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), Math.min(timeoutMs, LONGEST_TIMER_MS));
    const send = (): Promise<T> =>
      this.#dispatcher
        .request({
          origin: baseUrl.origin,
          path: `${baseUrl.pathname.replace(/\/$/, '')}${path}${baseUrl.search}`,
          method: body === undefined ? 'GET' : 'POST',
          headers: { 'user-agent': 'refute', ...(body !== undefined && JSON_BODY), ...headers },
          body: body === undefined ? null : JSON.stringify(body),
          signal: attempt.signal,
        })
        .then(read);
    try {
      // undici notices an abort only once it has connected.
      return await unlessAborted(send, signal, attempt.signal);
    } catch (thrown) {
      const timedOut = attempt.signal.aborted && !signal?.aborted;
      attempt.abort();
      if (timedOut) throw this.#timeout(timeoutMs);
      throw thrown instanceof RefuteError ? thrown : this.#unreachable(thrown as NodeJS.ErrnoException);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #timeout(timeoutMs: number): RefuteError {
    const message = `${this.#endpoint.label} timed out after ${timeoutMs / 1000} s.`;
    return new RefuteError('timeout', (name) => `${message} Allow more with ${name('timeout')}.`, {
      retryable: true,
      setting: 'timeout',
    });
  }

  #unreachable({ code = '', message }: NodeJS.ErrnoException): RefuteError {
    const endpoint = this.#endpoint;
    const cause = quoteServer(message.includes(code) ? message : `${code} ${message}`, endpoint);
    const proxy = this.#proxy && `, and the proxy ${new URL(this.#proxy).host} (NO_PROXY goes round it)`;
    const cure = (name: NameSetting): string =>
      /CERT|SIGNATURE/.test(code)
        ? 'To trust a private authority, set NODE_EXTRA_CA_CERTS.'
        : `Check that the server is running, and check ${name(endpoint.urlSetting)}${proxy}.`;
    const slow = code === 'UND_ERR_CONNECT_TIMEOUT';
    return new RefuteError(
      slow ? 'timeout' : 'network',
      (name) => `The connection to ${addressOf(endpoint)} failed: ${cause}. ${cure(name)}`,
      { setting: endpoint.urlSetting, retryable: !LASTING_FAILURE.test(cause) },
    );
  }
}
