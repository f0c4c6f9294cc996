import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';
import { readText, replaceFile } from '@refute/providers';
import type * as z from 'zod';
import { appendEntry, appendText, readLog } from './log-file.js';

export interface AnyManifest {
  schemaVersion: number;
  arms: string[];
  items: Array<{ id: string }>;
}

export interface AnyResult {
  id: string;
  arm: string;
  error: string | null;
}

/** How one kind of run is stored. */
export interface RunFormat<M, R> {
  manifest: z.ZodType<M>;
  result: z.ZodType<R>;
  /** What must not change when a run goes on, by the names that users know. */
  settings(manifest: M): Record<string, unknown>;
}

const LOGS = ['results.jsonl', 'calls.jsonl'];

export function requireSame(
  dir: string,
  saved: Record<string, unknown>,
  wanted: Record<string, unknown>,
): void {
  const changes = Object.keys({ ...saved, ...wanted }).flatMap((name) => {
    const [was, now] = [saved, wanted].map((settings) => String(settings[name] ?? '') || 'none');
    return was === now ? [] : `${name} ${was}, now ${now}`;
  });
  if (changes.length > 0) throw otherSettings(dir, changes.join('; '));
}

function otherSettings(dir: string, changes: string): RefuteError {
  return new RefuteError(
    'input',
    `${dir} holds a run with other settings (${changes}). Repeat its settings to resume it, or give another --out.`,
  );
}

/** A folder's `run.json`, as this schema reads it. */
export async function readManifest<M>(dir: string, schema: z.ZodType<M>): Promise<M> {
  const path = join(dir, 'run.json');
  if (!existsSync(path)) {
    throw new RefuteError('input', `${dir} holds no run. Give the --out folder of refute-eval run.`);
  }
  const text = await readText(path);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new RefuteError(
      'input',
      `${path} is damaged, or not in run format 1 (claims, diffs, findings) or 2 (commits), whichever is needed here. Use the refute-eval that wrote it, or another folder.`,
    );
  }
}

/** A run on disk: its settings, and each arm's result on each item so far. */
export class RunFolder<M extends AnyManifest, R extends AnyResult> {
  readonly dir: string;
  readonly manifest: M;
  readonly #results: Map<string, R>;

  private constructor(dir: string, manifest: M, results: R[]) {
    this.dir = dir;
    this.manifest = manifest;
    this.#results = new Map(results.map((result) => [`${result.arm} ${result.id}`, result]));
  }

  static async read<M extends AnyManifest, R extends AnyResult>(
    dir: string,
    format: RunFormat<M, R>,
  ): Promise<RunFolder<M, R>> {
    const manifest = await readManifest(dir, format.manifest);
    return new RunFolder(dir, manifest, await readLog(join(dir, 'results.jsonl'), format.result));
  }

  /** The run that these settings begin or resume. Nothing is written until `start`. */
  static async plan<M extends AnyManifest, R extends AnyResult>(
    dir: string,
    format: RunFormat<M, R>,
    manifest: M,
  ): Promise<{ folder: RunFolder<M, R>; saved?: M }> {
    if (!existsSync(join(dir, 'run.json'))) {
      const foreign = LOGS.find((name) => existsSync(join(dir, name)));
      if (!foreign) return { folder: new RunFolder<M, R>(dir, manifest, []) };
      throw new RefuteError('input', `${dir} has a ${foreign} but no run.json. Give another --out.`);
    }
    const earlier = await RunFolder.read(dir, format);
    const saved = earlier.manifest;
    requireSame(dir, format.settings(saved), format.settings(manifest));
    if (manifest.items.length < saved.items.length) {
      throw otherSettings(
        dir,
        `--limit ${saved.items.length}, now ${manifest.items.length}; it may only rise`,
      );
    }
    return { folder: new RunFolder(dir, manifest, [...earlier.#results.values()]), saved };
  }

  get callsFile(): string {
    return join(this.dir, 'calls.jsonl');
  }

  start(): void {
    try {
      replaceFile(join(this.dir, 'run.json'), [`${JSON.stringify(this.manifest, null, 2)}\n`]);
    } catch (thrown) {
      throw new RefuteError(
        'input',
        `Cannot write to ${this.dir}: ${toRefuteError(thrown).message}. Give another --out.`,
      );
    }
    // Ends a line that a kill cut short, which would otherwise swallow the next.
    for (const log of LOGS.map((name) => join(this.dir, name))) if (existsSync(log)) appendText(log, '\n');
  }

  result(id: string, arm: R['arm']): R | undefined {
    return this.#results.get(`${arm} ${id}`);
  }

  get results(): R[] {
    const { items, arms } = this.manifest;
    return items.flatMap(({ id }) => arms.flatMap((arm) => this.result(id, arm) ?? []));
  }

  /** The items on which all of these arms have a finished result. There is at least one. */
  finishedItems(arms: ReadonlyArray<R['arm']>, isFinished: (result: R) => boolean = () => true): M['items'] {
    const items = this.manifest.items.filter(({ id }) =>
      arms.map((arm) => this.result(id, arm)).every((result) => result && isFinished(result)),
    );
    if (items.length > 0) return items;
    throw new RefuteError('input', `${this.dir} holds no finished item yet. Resume it with refute-eval run.`);
  }

  /** The arms that have not judged an item, or had a call fail on it. */
  armsLeft(id: string): M['arms'] {
    return this.manifest.arms.filter((arm) => this.result(id, arm)?.error !== null);
  }

  save(result: R): void {
    appendEntry(join(this.dir, 'results.jsonl'), result);
    this.#results.set(`${result.arm} ${result.id}`, result);
  }
}
