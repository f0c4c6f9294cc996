import type { Readable } from 'node:stream';
import { RefuteError } from '@refute/core';
import { type Dispatcher, EnvHttpProxyAgent } from 'undici';
import type { Environment, ProviderSettings } from '../provider.js';
import { LONGEST_TIMER_MS, unlessAborted } from '../wrappers/waiting.js';
import { addressOf, type Endpoint, quoteServer, variable } from './endpoint.js';

const DEFAULT_TIMEOUT_MS = 300_000;
const CONNECT_TIMEOUT_MS = 5_000;
const JSON_BODY = { 'content-type': 'application/json' };
/** An unknown host, a bad certificate, or a proxy that says no. Any other fault may pass. */
const LASTING_FAULT = /ENOTFOUND|CERT|SIGNATURE|ERR_SSL_WRONG_VERSION|Proxy response \(4/;

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

export interface Exchange<T> {
  path: string;
  /** Sent as JSON. Without it, the request is a GET. */
  body?: unknown;
  signal?: AbortSignal | undefined;
  /** Runs within the timeout, so a body that stalls is timed out as headers are. */
  read(response: HttpResponse): Promise<T>;
}

/** Connections to one endpoint, as many as there are calls in flight. Redirects are not followed. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #timeoutMs: number;
  readonly #dispatcher: Dispatcher;
  readonly #proxy: string;

  constructor(endpoint: Endpoint, { env, timeoutMs = DEFAULT_TIMEOUT_MS }: ProviderSettings) {
    this.#endpoint = endpoint;
    this.#timeoutMs = Math.min(timeoutMs, LONGEST_TIMER_MS);
    const secure = endpoint.baseUrl.protocol === 'https:';
    // The proxy is chosen here, so that a variable which does not apply cannot fail the run.
    this.#proxy = (secure && proxyIn(env, 'HTTPS_PROXY')) || proxyIn(env, 'HTTP_PROXY');
    this.#dispatcher = new EnvHttpProxyAgent({
      httpProxy: this.#proxy,
      httpsProxy: '',
      noProxy: inEitherCase(env, 'NO_PROXY'),
      // Many proxies allow tunnels to port 443 only.
      proxyTunnel: false,
      connectTimeout: CONNECT_TIMEOUT_MS,
      // undici's own five minutes would otherwise cut a longer timeout short.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  async exchange<T>({ path, body, signal, read }: Exchange<T>): Promise<T> {
    const { baseUrl, headers } = this.#endpoint;
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), this.#timeoutMs);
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
      if (timedOut) throw this.#timeout();
      throw thrown instanceof RefuteError ? thrown : this.#unreachable(thrown as NodeJS.ErrnoException);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #timeout(): RefuteError {
    const message = `${this.#endpoint.label} timed out after ${this.#timeoutMs / 1000} s. Allow more with --timeout.`;
    return new RefuteError('timeout', message, { retryable: true });
  }

  #unreachable({ code = '', message }: NodeJS.ErrnoException): RefuteError {
    const endpoint = this.#endpoint;
    const cause = quoteServer(message.includes(code) ? message : `${code} ${message}`, endpoint);
    const proxy = this.#proxy && `, and the proxy ${new URL(this.#proxy).host} (NO_PROXY goes round it)`;
    const cure = /CERT|SIGNATURE/.test(code)
      ? 'To trust a private authority, set NODE_EXTRA_CA_CERTS.'
      : `Check that the server is running, and check ${endpoint.urlSetting}${proxy}.`;
    const slow = code === 'UND_ERR_CONNECT_TIMEOUT';
    return new RefuteError(
      slow ? 'timeout' : 'network',
      `The connection to ${addressOf(endpoint)} failed: ${cause}. ${cure}`,
      { retryable: !LASTING_FAULT.test(cause) },
    );
  }
}

function inEitherCase(env: Environment, name: string): string {
  return variable(env, name.toLowerCase()) ?? variable(env, name) ?? '';
}

function proxyIn(env: Environment, name: string): string {
  const value = inEitherCase(env, name);
  const url = !value || value.includes('://') ? value : `http://${value}`;
  if (!url || (URL.canParse(url) && /^(https?|socks5?):/i.test(url))) return url;
  throw new RefuteError('input', `${name} is not the address of a proxy. Write it as http://proxy:3128.`);
}
