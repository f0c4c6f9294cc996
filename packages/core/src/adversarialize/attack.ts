import { hunt } from '../evidence/hunt.js';
import { inquiryInstructions } from '../evidence/inquiry-prompt.js';
import { LOOKUPS_SCHEMA, readLookups } from '../evidence/lookups.js';
import { choiceOf, isObject, lineOf, textOf } from '../json.js';
import { fence } from '../llm/fence.js';
import { unusable } from '../llm/parse-reply.js';
import { arrayOf, enumOf, INTEGER, objectOf, type ReplyFormat, STRING } from '../llm/schema.js';
import type { Lookup } from '../run/statements.js';
import type { Target } from '../targets/target.js';
import type { JudgedFinding } from './adversarialize-report.js';
import { type Context, note, speakerOf } from './context.js';

const BRIEF = `You are the adversary. A worker was given a task, and reports on it. Trust the diff, not the report. Find where the work is wrong, breaks something, leaves part of the task undone or goes beyond it. Give concrete faults only, never matters of taste. If the work is sound, give no findings. A finding is "about" the "task" when the task itself is unclear or mistaken, so that only the user can settle it.`;
const SHAPE =
  '{"lookups": [], "explanation": brief, "findings": [{"file", "line", "problem", "fix", "about": "work"|"task"}]}';
const SUBJECTS = ['work', 'task'] as const;

export interface Fault extends Pick<JudgedFinding, 'location' | 'problem' | 'fix'> {
  aboutTask: boolean;
}

function readFault(entry: unknown): Fault {
  if (!isObject(entry) || !textOf(entry.problem)) throw unusable('every finding needs a "problem"');
  const file = textOf(entry.file);
  return {
    location: file ? { file, line: lineOf(entry.line) } : null,
    problem: textOf(entry.problem),
    fix: textOf(entry.fix),
    aboutTask: choiceOf(entry.about, SUBJECTS) === 'task',
  };
}

const FINDINGS: ReplyFormat<{ lookups: Lookup[]; findings: Fault[] }> = {
  name: 'findings',
  schema: objectOf({
    lookups: LOOKUPS_SCHEMA,
    explanation: STRING,
    findings: arrayOf(
      objectOf({ file: STRING, line: INTEGER, problem: STRING, fix: STRING, about: enumOf(SUBJECTS) }),
    ),
  }),
  read(answer) {
    const lookups = readLookups(answer.lookups);
    const findings = answer.findings ?? (lookups.length > 0 ? [] : undefined);
    if (!Array.isArray(findings)) throw unusable('"findings" must be a list');
    return { lookups, findings: findings.map(readFault) };
  },
};

/** What the adversary and the judge both see. `part` is absent when there is no diff to show. */
export function presentWork({ report: { task, worker, checks, omitted } }: Context, part?: Target): string {
  const [check] = checks;
  const unseen = part?.unseen ?? omitted.map(({ path, reason }) => `${path} (${reason})`).join('\n');
  return [
    `The task:\n${fence('task', task)}`,
    `The worker's report:\n${fence('report', worker?.report ?? '')}`,
    part && `The real diff:\n${fence('diff', part.text)}`,
    unseen && `Changed, but not shown here:\n${fence('files', unseen)}`,
    !part && !unseen && 'No file was changed.',
    check &&
      `The user's check ${check.exitCode === 0 ? 'passed' : 'failed'}:\n${fence('check', `$ ${check.command}\n${check.output}`)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The adversary has look-ups and no edits. It rejects unless it gives a final answer. */
export async function attack(context: Context, part?: Target): Promise<Fault[]> {
  const { workspace } = context.worktree;
  const { placed, error } = await hunt(context.run, speakerOf(context, 'adversary'), {
    messages: [
      { role: 'system', content: inquiryInstructions(BRIEF, SHAPE, { workspace }) },
      { role: 'user', content: presentWork(context, part) },
    ],
    format: FINDINGS,
    workspace,
    onCap: () => note(context, 'The adversary reached its cap of look-ups.'),
    flawsOf: ({ findings }) => findings,
    titleOf: ({ problem }) => problem,
    // What a task leaves undone has no code to quote.
    place: async (fault) => fault,
  });
  if (error) throw error;
  return [...new Map(placed.map((fault) => [JSON.stringify(fault), fault])).values()];
}
