import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CommandResult, type NameSetting, nameAsFlag, oneLine, RefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { readText } from '../../system/files/read-text.js';
import { homeFolder } from '../../system/files/user-folders.js';

const SKILL_CALL = /^\s*\/(\w[\w-]*)(?:\s+(.*))?$/s;
const FRONT_MATTER = /^\s*---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|$)/s;
/** !`git status`, or a fenced block that opens with ```! */
const COMMAND = /(?<!\S)!`([^`\n]+)`|^```!\n(.*?)\n```/gms;
const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d)(?!\d)/g;

export interface SkillOptions {
  cwd: string;
  env: Environment;
  /** Runs one of the skill's `!` commands with these variables. Without it, none is run. */
  run?: (command: string, variables: Environment) => Promise<CommandResult>;
  onNotice?: (message: string) => void;
  /** How a notice spells a setting. Default: as a flag. */
  nameSetting?: NameSetting;
}

/** From a folder up to the top of its repository. */
function projectFolders(dir: string): string[] {
  return existsSync(join(dir, '.git')) || dirname(dir) === dir
    ? [dir]
    : [dir, ...projectFolders(dirname(dir))];
}

function findSkill(name: string, { cwd, env }: SkillOptions): string {
  const homes = [
    ...projectFolders(resolve(cwd)).map((dir) => join(dir, '.claude')),
    env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'),
  ];
  const file = homes.map((home) => join(home, 'skills', name, 'SKILL.md')).find(existsSync);
  if (file) return file;
  throw new RefuteError(
    'input',
    `There is no skill /${name}: neither this project nor your home has .claude/skills/${name}/SKILL.md. Check the name, or start the task without a slash.`,
  );
}

async function outputOf(
  command: string,
  variables: Environment,
  { run, onNotice, nameSetting = nameAsFlag }: SkillOptions,
): Promise<string> {
  if (!run) {
    onNotice?.(
      `The skill's command was not run: ${oneLine(command, 200)}. Add ${nameSetting('allowCommands')} to run it.`,
    );
    return `(not run: ${command})`;
  }
  const { exitCode, output } = await run(command, variables);
  if (exitCode === 0) return output;
  onNotice?.(`The skill's command failed: ${oneLine(command, 200)}. The worker is shown its output.`);
  return `(failed: ${command})\n${output}`;
}

/** For a task `/name args`, that skill's instructions with the arguments filled in. Any other task as it is. */
export async function expandSkill(task: string, options: SkillOptions): Promise<string> {
  const [, name, given = ''] = SKILL_CALL.exec(task) ?? [];
  if (!name) return task;
  const file = findSkill(name, options);
  const body = (await readText(file)).replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '').trim();
  if (!body) throw new RefuteError('input', `${file} holds no instructions.`);

  const args = given.trim();
  const words = [...args.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match.slice(1).join(''));
  let isUsed = false;
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (placeholder, index?: string, short?: string) => {
      const position = index ?? short;
      isUsed ||= position === undefined;
      return position === undefined ? args : (words[Number(position)] ?? placeholder);
    });

  // As a variable, the user's words are never parsed by the shell.
  const variables = { ARGUMENTS: args, CLAUDE_SKILL_DIR: dirname(file) };
  // Commands are found before the arguments go in, so that an argument cannot become one.
  let expanded = '';
  let next = 0;
  for (const match of body.matchAll(COMMAND)) {
    expanded +=
      fill(body.slice(next, match.index)) + (await outputOf(match[1] ?? match[2] ?? '', variables, options));
    next = match.index + match[0].length;
  }
  expanded += fill(body.slice(next));
  return args && !isUsed ? `${expanded}\n\nARGUMENTS: ${args}` : expanded;
}
