import { performLookup } from '../evidence/lookups.js';
import { fence } from '../llm/fence.js';
import type { Context } from './context.js';
import { write } from './write.js';

const BRIEF = `Do the user's task in this repository, completely, and nothing else. In "report", say what you changed and why. If the task asks for an answer, change no file and give the answer in "report".`;
const FILE_NAME = /[\w@./-]{1,200}\.\w{1,10}\b/g;
const MAX_NAMES_TRIED = 12;
const MAX_FILES_SHOWN = 3;

/** The user's folder and the files that the task names, which spares a first turn of look-ups. */
async function startingCode({ worktree: { workspace, folder }, report }: Context): Promise<string[]> {
  const names = [...new Set(report.task.match(FILE_NAME))].slice(0, MAX_NAMES_TRIED);
  const files = await Promise.all(names.map((name) => workspace.read(name).catch(() => [])));
  const lookups = [
    { action: 'list', path: folder } as const,
    ...files.flat().map(({ path }) => ({ action: 'read', path }) as const),
  ].slice(0, MAX_FILES_SHOWN + 1);
  return Promise.all(
    lookups.map(async (lookup) =>
      fence('result', await performLookup(workspace, { ...lookup, query: '', line: 1 })),
    ),
  );
}

/** The worker gets the task word for word. */
export async function work(context: Context): Promise<string> {
  const { context: background = [], worktree, report } = context;
  const request = [
    ...background.map(({ name, text }) => `Context, from ${name}:\n${fence('context', text)}`),
    ...(worktree.folder ? [`The user is in the folder ${worktree.folder}/.`] : []),
    `The task:\n${report.task}`,
  ].join('\n\n');
  return write(context, { role: 'worker', brief: BRIEF, request, code: await startingCode(context) });
}
