import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { inertText, RefuteError, renderJson, toRefuteError } from '@refute/core';
import { CONFIG_FILE, configSchema, topFolder } from '@refute/jobs';
import { printOutput, runGit, tryGit } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import { CONFIG, prePushHook, STOP_HOOK, WORKFLOW } from './init-templates.js';

const QUESTIONS = {
  hook: 'Review each push, with a pre-push hook?',
  workflow: 'Review pull requests, with a GitHub workflow?',
  stopHook: "Review Claude Code's work when it stops?",
};

type Wanted = Partial<Record<keyof typeof QUESTIONS, boolean>>;

const say = (line: string): void => printOutput(`${inertText(line)}\n`);

async function ask(): Promise<Wanted> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    const wanted: Record<string, boolean> = {};
    for (const [name, question] of Object.entries(QUESTIONS))
      wanted[name] = /^\s*y/i.test(await terminal.question(`${question} [y/N] `));
    return wanted;
  } catch (cause) {
    throw new RefuteError('aborted', 'Interrupted. Nothing was written.', { cause });
  } finally {
    terminal.close();
  }
}

/** Whether a path, which may not exist yet, lies in `folder` once links are followed. */
function liesIn(folder: string, path: string): boolean {
  if (!existsSync(path)) return liesIn(folder, dirname(path));
  return join(realpathSync(path), sep).startsWith(join(realpathSync(folder), sep));
}

/** Writes a new file inside `folder`. Where there is one already, it says `otherwise`. */
function create(
  folder: string,
  file: string,
  text: string,
  { mode = 0o666, next = '', otherwise = '' } = {},
): void {
  const name = relative('.', file);
  try {
    const existing = lstatSync(file, { throwIfNoEntry: false });
    if (existing?.isFile() && readFileSync(file, 'utf8') === text)
      return void say(`Kept ${name}, which is already set up.`);
    if (existing) return void say(`Kept ${name}, which already exists. ${otherwise}`.trim());
    if (!liesIn(folder, file)) throw new Error('it lies outside this repository');
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx', mode });
  } catch (error) {
    throw new RefuteError('input', `Cannot write ${name}: ${toRefuteError(error).message}.`);
  }
  say(`Wrote ${name}. ${next}`.trim());
}

async function createPushHook(root: string): Promise<void> {
  const git = { cwd: root };
  const gitDir = resolve(root, (await runGit(['rev-parse', '--git-common-dir'], git)).trimEnd());
  // runGit turns hooks off with a setting of its own, whose scope is `command`.
  const settings = await tryGit(
    ['config', '--show-scope', '--type=path', '--get-all', 'core.hooksPath'],
    git,
  );
  const own = [...settings.stdout.toString().matchAll(/^(?!command\t)\w+\t(.+)$/gm)].at(-1)?.[1];
  const file = join(own ? resolve(root, own) : join(gitDir, 'hooks'), 'pre-push');
  // A hook in the tree is shared, so it names no path of this machine.
  const isPrivate = liesIn(gitDir, file);
  const text = prePushHook(isPrivate ? [process.execPath, resolve(process.argv[1] ?? '')] : []);
  create(isPrivate ? gitDir : root, file, text, {
    mode: 0o777,
    otherwise: 'To review the branch before a push, add: refute review --plain </dev/null || exit',
  });
}

export async function runInitCommand(_args: string[], flags: Wanted): Promise<ExitCode> {
  const root = topFolder('.');
  if (!existsSync(join(root, '.git')))
    throw new RefuteError('input', 'There is no git repository here. Run it inside one.');
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && Object.keys(flags).length === 0;
  const { hook, workflow, stopHook } = canAsk ? await ask() : flags;

  const config = join(root, CONFIG_FILE);
  create(root, config, CONFIG);
  create(root, join(dirname(config), 'config.schema.json'), renderJson(configSchema()), {
    next: 'Editors check the config by it.',
  });
  if (hook) await createPushHook(root);
  if (workflow)
    create(root, join(root, '.github/workflows/refute.yml'), WORKFLOW, {
      next: 'Its first lines say what to fill in.',
    });
  if (stopHook) {
    const otherwise = `Add this to it: ${JSON.stringify(STOP_HOOK)}`;
    create(root, join(root, '.claude/settings.json'), renderJson(STOP_HOOK), {
      next: 'It needs refute on the PATH.',
      otherwise,
    });
  }
  return EXIT.pass;
}
