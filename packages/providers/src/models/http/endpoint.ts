import { oneLine, RefuteError } from '@refute/core';
import { redactKeys } from '../../system/redact-keys.js';

/** Where a provider is, and the key that it takes. */
export interface Endpoint {
  /** What messages call it: the maker, or the server's host. */
  label: string;
  baseUrl: URL;
  /** The setting that moves it, for the cure in a message. */
  urlSetting: string;
  key?: string;
  /** The setting that holds its key, for the cure in a message. */
  keySetting: string;
  /** These carry the key. */
  headers: Record<string, string>;
  /** How to get a model that the server does not have, where the user can. */
  missingModelCure?(model: string): string;
}

/** The value is kept out of these messages: it may be a key that was pasted in the wrong place. */
export function parseBaseUrl(text: string, setting: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new RefuteError(
      'input',
      (name) => `${name(setting)} is not a web address. Write it as http://localhost:8080/v1.`,
      { setting },
    );
  }
  if (url.username || url.password) {
    throw new RefuteError(
      'input',
      (name) => `${name(setting)} holds a user name or password. Give the address alone.`,
      { setting },
    );
  }
  url.pathname = url.pathname.replace(/\/+$/, '').replace(/\/chat\/completions$/, '');
  return url;
}

export function checkedKey(key: string | undefined, setting: string): string | undefined {
  if (key === undefined || /^[ -~]+$/.test(key)) return key;
  throw new RefuteError(
    'auth',
    (name) => `${name(setting)} holds a line break or a character that no key has. Set it again.`,
    { setting },
  );
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** The address without its query, which may hold a secret. */
export function addressOf({ baseUrl }: Pick<Endpoint, 'baseUrl'>, path: string = ''): string {
  return `${baseUrl.origin}${baseUrl.pathname.replace(/\/$/, '')}${path}`;
}

/** A server's words, fit for a message. Servers echo a rejected key, some with its middle starred out. */
export function quoteServer(text: string, endpoint: Pick<Endpoint, 'key'>): string {
  const words = redactKeys(oneLine(text.slice(0, 20_000)), [endpoint.key]).split(' ');
  const echoesKey = (word: string): boolean =>
    /\w\*{3,}\w/.test(word) || word.replace(/^["'`]|["'`.,]+$/g, '') === endpoint.key;
  return oneLine(words.map((word) => (echoesKey(word) ? '[key]' : word)).join(' '), 400);
}
