import { createHash } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type LLMClient, type LLMRequest, RefuteError, toRefuteError } from '@refute/core';
import { replaceFile } from '../../system/files/replace-file.js';

const VERSION = 1;
const FREE = { promptTokens: 0, completionTokens: 0, calls: 0 };

/** Who answers: all that shapes a reply besides the request. */
export interface ReplySource {
  /** With its prefix. */
  name: string;
  /** As its provider knows it. */
  model: string;
  address: string | undefined;
}

interface Entry {
  text: string;
  /** From a batch file. Such a reply is served even if it is unusable: its repair turn quotes it. */
  batch?: boolean;
}

export function cacheKey({ name, address }: ReplySource, { messages, schema }: LLMRequest): string {
  const turns = messages.map(({ role, content }) => [role, content]);
  return sha256(JSON.stringify([VERSION, address, name, turns, schema.name, schema.schema]));
}

/**
 * Replies on disk, a file each, so that two runs can share the folder without a lock. The files are small and
 * many, and a trip through the thread pool for each costs more than the disk does: so access is synchronous.
 */
export class ReplyCache {
  readonly #dir: string;
  #onWriteFailure: ((error: RefuteError) => void) | undefined;

  private constructor(dir: string, onWriteFailure?: (error: RefuteError) => void) {
    this.#dir = dir;
    this.#onWriteFailure = onWriteFailure;
  }

  static open(dir: string, onWriteFailure?: (error: RefuteError) => void): ReplyCache {
    try {
      mkdirSync(dir, { recursive: true });
      accessSync(dir, constants.R_OK);
    } catch (thrown) {
      const cause = toRefuteError(thrown).message;
      throw new RefuteError(
        'input',
        (name) => `Cannot use ${dir} as a cache (${cause}). Give ${name('cache')} a folder.`,
        { setting: 'cache' },
      );
    }
    return new ReplyCache(dir, onWriteFailure);
  }

  wrap(client: LLMClient, source: ReplySource): LLMClient {
    return {
      complete: async (request) => {
        const key = cacheKey(source, request);
        const usable = async (text: string): Promise<boolean> => request.accepts?.(text) ?? true;
        const entry = this.#read(key);
        if (entry && (entry.batch || (await usable(entry.text)))) {
          request.onText?.(entry.text);
          return { text: entry.text, usage: FREE };
        }
        const reply = await client.complete(request);
        if (await usable(reply.text)) this.#keep(key, reply.text);
        return reply;
      },
    };
  }

  /** A missing, damaged or foreign entry is a miss. */
  #read(key: string): Entry | undefined {
    if (!existsSync(this.#path(key))) return undefined;
    try {
      const { schemaVersion, text, batch, checksum } = JSON.parse(readFileSync(this.#path(key), 'utf8'));
      return schemaVersion === VERSION && checksum === sha256(key + text) ? { text, batch } : undefined;
    } catch {
      return undefined;
    }
  }

  write(key: string, entry: Entry): void {
    const path = this.#path(key);
    const stored = { schemaVersion: VERSION, ...entry, checksum: sha256(key + entry.text) };
    try {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, [JSON.stringify(stored)]);
    } catch (thrown) {
      const cause = toRefuteError(thrown).message;
      throw new RefuteError(
        'input',
        (name) => `Cannot write to the cache (${cause}). Give ${name('cache')} a writable folder.`,
        { setting: 'cache' },
      );
    }
  }

  /** A full disk should not lose a reply that was paid for, nor be reported a thousand times. */
  #keep(key: string, text: string): void {
    try {
      this.write(key, { text });
    } catch (thrown) {
      this.#onWriteFailure?.(toRefuteError(thrown));
      this.#onWriteFailure = undefined;
    }
  }

  #path(key: string): string {
    return join(this.#dir, key.slice(0, 2), `${key}.json`);
  }
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
