import { oneLine, RefuteError } from '@refute/core';
import { type Dispatcher, fetch, type RequestInit, type Response } from 'undici';
import * as z from 'zod';
import type { ProviderSettings } from '../common/provider.js';
import { proxyAgent } from '../common/proxy.js';

const STALL_MS = 60_000;
const REDIRECTS = 5;
const LISTING = z.array(z.object({ path: z.string() }));

export interface RemoteFile {
  /** Changes when the content does. For weights it is their SHA-256. */
  etag: string;
  size: number | undefined;
}

/** One repository on Hugging Face, or on the mirror that HF_ENDPOINT names. */
export class HubRepository {
  readonly #name: string;
  readonly #endpoint: string;
  readonly #settings: ProviderSettings;
  readonly #dispatcher: Dispatcher;

  constructor(name: string, settings: ProviderSettings) {
    const { env } = settings;
    this.#name = name;
    this.#settings = settings;
    this.#endpoint = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
    if (!/^https?:\/\//i.test(this.#endpoint) || !URL.canParse(this.#endpoint)) {
      throw new RefuteError(
        'input',
        'HF_ENDPOINT is not an address. Set it to one like https://huggingface.co.',
      );
    }
    this.#dispatcher = proxyAgent(env, ['http:', 'https:'], {
      headersTimeout: STALL_MS,
      bodyTimeout: STALL_MS,
    });
  }

  async list(): Promise<string[]> {
    const response = await this.#request(
      `${this.#endpoint}/api/models/${this.#name}/tree/main?recursive=true`,
    );
    const listing = LISTING.safeParse(await response.json().catch(() => undefined));
    if (listing.success) return listing.data.map(({ path }) => path);
    throw this.#failure('its answer is not a list of files', 'Check HF_ENDPOINT');
  }

  /** The hub gives the checksum on its redirect to storage, so that redirect is not followed. */
  async describe(file: string): Promise<RemoteFile> {
    let url = this.#url(file);
    for (let hop = 0; hop <= REDIRECTS; hop++) {
      const { headers, ok } = await this.#request(url, { method: 'HEAD', redirect: 'manual' });
      if (ok || headers.has('x-linked-etag')) {
        const size = headers.get('x-linked-size') ?? (ok ? headers.get('content-length') : null);
        const etag = headers.get('x-linked-etag') ?? headers.get('etag') ?? '';
        return { etag: etag.replace(/^W\/|"/g, ''), size: Number(size) || undefined };
      }
      url = new URL(headers.get('location') ?? '', url).href;
    }
    throw this.#failure('too many redirects', 'Check HF_ENDPOINT');
  }

  read(file: string, fromByte: number): Promise<Response> {
    return this.#request(this.#url(file), {}, fromByte > 0 ? { range: `bytes=${fromByte}-` } : {});
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #url(file: string): string {
    return `${this.#endpoint}/${this.#name}/resolve/main/${file}`;
  }

  async #request(url: string, init: RequestInit = {}, extra: Record<string, string> = {}): Promise<Response> {
    const { env, signal } = this.#settings;
    const token = new URL(url).origin === new URL(this.#endpoint).origin && env.HF_TOKEN?.trim();
    const headers = {
      'accept-encoding': 'identity',
      ...extra,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(url, { ...init, headers, signal, dispatcher: this.#dispatcher }).catch(
      (error) => {
        // Only the code: the message of a refused header or address would repeat its secret.
        const reason = oneLine(String(error.cause?.code ?? 'no answer'), 80);
        throw this.#failure(reason, 'Check the network, HTTPS_PROXY and HF_ENDPOINT');
      },
    );
    const { status } = response;
    if (status < 400) return response;
    if (status === 401 || status === 403) {
      throw this.#failure(
        `refused with HTTP ${status}`,
        'Check the name, set HF_TOKEN if the model is gated or private, set HF_ENDPOINT to a mirror if the hub is blocked',
      );
    }
    throw this.#failure(
      `HTTP ${status}`,
      status === 404 ? 'Check the name of the repository and file' : 'Run again later',
    );
  }

  #failure(reason: string, cure: string): RefuteError {
    const { host } = new URL(this.#endpoint);
    return new RefuteError(
      'model',
      (name) =>
        `Could not download ${this.#name} from ${host}: ${reason}. ${cure}, or fetch a GGUF file another way and pass ${name('model', 'local:FILE')}.`,
      { setting: 'model' },
    );
  }
}
