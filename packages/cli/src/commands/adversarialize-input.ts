import { type AdversarializeOptions, LIMITS, RefuteError } from '@refute/core';
import { readText } from '@refute/providers';

const MAX_CONTEXT_BYTES = 1_000_000;

export async function readTask(words: string[]): Promise<string> {
  const typed = words.join(' ');
  const task = typed === '-' ? (await readText('-')).trim() : typed;
  if (!task.trim()) {
    throw new RefuteError(
      'input',
      'What is the task? Give it in quotes, as in: refute adversarialize "Make parseDate reject 30 February"',
    );
  }
  if (Buffer.byteLength(task) > LIMITS.claimBytes)
    throw new RefuteError('input', 'The task is over the limit of 100 kB. Move the background to --context.');
  return task;
}

export async function readContext(files: string[] = []): Promise<AdversarializeOptions['context']> {
  const context = await Promise.all(files.map(async (name) => ({ name, text: await readText(name) })));
  const unfit = context.find(({ text }) => !text.trim() || text.includes('\0'));
  if (unfit)
    throw new RefuteError('input', `The context "${unfit.name}" is empty or not text. Give a text file.`);
  if (context.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > MAX_CONTEXT_BYTES)
    throw new RefuteError('input', 'The context is over the limit of 1 MB. Give only what the task needs.');
  return context;
}
