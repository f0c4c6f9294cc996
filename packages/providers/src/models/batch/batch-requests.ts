import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { dirname, format, parse, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import {
  count,
  type LLMRequest,
  type NameSetting,
  nameAsFlag,
  RefuteError,
  toRefuteError,
} from '@refute/core';
import { replaceFile } from '../../system/files/replace-file.js';
import { chatCompletions } from '../dialects/chat-completions.js';
import { assumedCapabilities } from '../http/capabilities.js';

/** What OpenAI takes in one file, which also holds one model only. */
const FILE_LIMITS = { requests: 50_000, bytes: 200_000_000 };

interface BatchFile {
  model: string;
  lines: string[];
  bytes: number;
}

/** The calls that are pending, as OpenAI batch files. A call's `custom_id` is its key in the cache. */
export class BatchRequests {
  readonly #path: string;
  readonly #limits: typeof FILE_LIMITS;
  readonly #ids = new Set<string>();
  readonly #files: BatchFile[] = [];

  private constructor(path: string, limits: typeof FILE_LIMITS) {
    this.#path = path;
    this.#limits = limits;
  }

  static async open(
    path: string,
    resultsPath: string | undefined,
    limits: typeof FILE_LIMITS = FILE_LIMITS,
  ): Promise<BatchRequests> {
    if (resultsPath && resolve(resultsPath) === resolve(path)) {
      throw new RefuteError(
        'input',
        (name) => `${name('batchOut')} would overwrite the results in ${name('batchIn')}. Name another file.`,
        { setting: 'batchOut' },
      );
    }
    await access(dirname(path), constants.W_OK).catch((thrown) => {
      throw cannotWrite(path, thrown);
    });
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw cannotWrite(path, 'it is not a regular file');
    return new BatchRequests(path, limits);
  }

  add(id: string, request: LLMRequest, maxOutputTokens?: number): void {
    if (this.#ids.has(id)) return;
    this.#ids.add(id);
    const body = chatCompletions().body(
      request,
      assumedCapabilities('max_completion_tokens', maxOutputTokens),
      false,
    );
    const line = `${JSON.stringify({ custom_id: id, method: 'POST', url: '/v1/chat/completions', body })}\n`;
    const bytes = Buffer.byteLength(line);
    let file = this.#files.findLast(({ model }) => model === request.model);
    if (!file || file.lines.length === this.#limits.requests || file.bytes + bytes > this.#limits.bytes) {
      file = { model: request.model, lines: [], bytes: 0 };
      this.#files.push(file);
    }
    file.lines.push(line);
    file.bytes += bytes;
  }

  /** Writes the files and says what is in them. Those of an earlier round are emptied, so that no call is sent twice. */
  async write(name: NameSetting = nameAsFlag): Promise<string> {
    const files = this.#files.toSorted((a, b) => a.model.localeCompare(b.model));
    try {
      for (const [index, { lines }] of (files.length > 0 ? files : [{ lines: [] }]).entries()) {
        replaceFile(this.#pathOf(index), inBlocks(lines));
      }
      for (let index = Math.max(1, files.length); await isEarlierPart(this.#pathOf(index)); index++) {
        replaceFile(this.#pathOf(index), ['']);
      }
    } catch (thrown) {
      throw cannotWrite(this.#path, thrown);
    }
    if (files.length === 0) return `No call is pending: ${this.#path} is empty.`;
    const written = files.map(
      ({ model, lines }, index) =>
        `${count(lines.length, 'pending call')} for ${model} to ${this.#pathOf(index)}`,
    );
    return `Wrote ${written.join('; ')}. Run the batch, then repeat this command with ${name('batchIn', 'RESULTS')}.`;
  }

  /** calls.jsonl, calls.2.jsonl, calls.3.jsonl */
  #pathOf(index: number): string {
    const { dir, name, ext } = parse(this.#path);
    return index === 0 ? this.#path : format({ dir, name: `${name}.${index + 1}`, ext });
  }
}

/** A file of the user's may have such a name too, so it is told by how it begins. */
async function isEarlierPart(path: string): Promise<boolean> {
  const start = await text(createReadStream(path, { end: 127 })).catch(() => '');
  return /^\{"custom_id":"[0-9a-f]{64}","method":"POST"/.test(start);
}

/** A write for each line would take seconds. No lines give one empty block, which creates the file. */
function* inBlocks(lines: readonly string[]): Generator<string> {
  for (let at = 0; at <= lines.length; at += 100) yield lines.slice(at, at + 100).join('');
}

function cannotWrite(path: string, thrown: unknown): RefuteError {
  const cause = toRefuteError(thrown).message;
  return new RefuteError(
    'input',
    (name) => `Cannot write ${path} (${cause}). Give ${name('batchOut')} a file in a writable folder.`,
    { setting: 'batchOut' },
  );
}
