import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';
import { readText, replaceFile } from '@refute/providers';
import type { ArmName } from './arms.js';
import { appendEntry, appendText, readLog } from './log-file.js';
import { type Manifest, manifestSchema, type Result, RUN_FORMAT, resultSchema } from './run-format.js';

/** What must not change when a run goes on, and what users call it. */
const SETTINGS = {
  split: '--split',
  itemsHash: 'items',
  seed: '--seed',
  model: '--model',
  models: '--models',
  examiner: '--examiner',
  arms: '--arms',
  promptVersion: 'prompt version',
} as const;

function requireSameRun(dir: string, saved: Manifest, wanted: Manifest): void {
  const changes = Object.entries(SETTINGS).flatMap(([key, name]) => {
    const [was, now] = [saved, wanted].map(
      (run) => String(run[key as keyof typeof SETTINGS] ?? '') || 'none',
    );
    return was === now ? [] : `${name} ${was}, now ${now}`;
  });
  if (wanted.items.length < saved.items.length && changes.length === 0) {
    changes.push(`--limit ${saved.items.length}, now ${wanted.items.length}; it may only rise`);
  }
  if (changes.length === 0) return;
  throw new RefuteError(
    'input',
    `${dir} holds a run with other settings (${changes.join('; ')}). Repeat its settings to resume it, or give another --out.`,
  );
}

async function readManifest(path: string): Promise<Manifest> {
  const text = await readText(path);
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    throw new RefuteError(
      'input',
      `${path} is damaged, or not in run format ${RUN_FORMAT}. Use the refute-eval that wrote it, or another folder.`,
    );
  }
}

/** A run on disk: its settings, and each arm's result on each item so far. */
export class RunFolder {
  readonly dir: string;
  readonly manifest: Manifest;
  readonly #results: Map<string, Result>;

  private constructor(dir: string, manifest: Manifest, results: Result[]) {
    this.dir = dir;
    this.manifest = manifest;
    this.#results = new Map(results.map((result) => [`${result.arm} ${result.id}`, result]));
  }

  static async read(dir: string): Promise<RunFolder> {
    const path = join(dir, 'run.json');
    if (!existsSync(path)) {
      throw new RefuteError('input', `${dir} holds no run. Give the --out folder of refute-eval run.`);
    }
    return new RunFolder(
      dir,
      await readManifest(path),
      await readLog(join(dir, 'results.jsonl'), resultSchema),
    );
  }

  /** The run that these settings begin or resume. Nothing is written until `start`. */
  static async plan(dir: string, manifest: Manifest): Promise<RunFolder> {
    const logs = ['results.jsonl', 'calls.jsonl'];
    if (!existsSync(join(dir, 'run.json'))) {
      const foreign = logs.find((name) => existsSync(join(dir, name)));
      if (!foreign) return new RunFolder(dir, manifest, []);
      throw new RefuteError('input', `${dir} has a ${foreign} but no run.json. Give another --out.`);
    }
    const saved = await RunFolder.read(dir);
    requireSameRun(dir, saved.manifest, manifest);
    return new RunFolder(dir, manifest, [...saved.#results.values()]);
  }

  get callsFile(): string {
    return join(this.dir, 'calls.jsonl');
  }

  async start(): Promise<void> {
    try {
      await mkdir(this.dir, { recursive: true });
      replaceFile(join(this.dir, 'run.json'), [`${JSON.stringify(this.manifest, null, 2)}\n`]);
    } catch (thrown) {
      throw new RefuteError(
        'input',
        `Cannot write to ${this.dir}: ${toRefuteError(thrown).message}. Give another --out.`,
      );
    }
    // Ends a line that a kill cut short, which would otherwise swallow the next.
    for (const log of [this.callsFile, join(this.dir, 'results.jsonl')])
      if (existsSync(log)) appendText(log, '\n');
  }

  result(id: string, arm: ArmName): Result | undefined {
    return this.#results.get(`${arm} ${id}`);
  }

  /** The items that all of these arms have judged. There is at least one. */
  finishedItems(arms: readonly ArmName[]): Manifest['items'] {
    const items = this.manifest.items.filter(({ id }) => arms.every((arm) => this.result(id, arm)));
    if (items.length > 0) return items;
    throw new RefuteError('input', `${this.dir} holds no finished item yet. Resume it with refute-eval run.`);
  }

  /** The arms that have not judged an item, or had a call fail on it. */
  armsLeft(id: string): ArmName[] {
    return this.manifest.arms.filter((arm) => this.result(id, arm)?.error !== null);
  }

  save(result: Result): void {
    appendEntry(join(this.dir, 'results.jsonl'), result);
    this.#results.set(`${result.arm} ${result.id}`, result);
  }
}
