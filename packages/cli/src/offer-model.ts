import { createInterface } from 'node:readline/promises';
import { inertText, RefuteError } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { checkProviders, namedModels, PROVIDERS, printNotice, resolveModels } from '@refute/providers';

const LOCAL = {
  name: 'local',
  note: 'a small model, which is downloaded first and misses much',
};

/** Whether a job failed only because no model is set up. */
export function lacksModel(error: unknown, settings: Settings): error is RefuteError {
  if (!(error instanceof RefuteError && error.code === 'auth') || namedModels(settings).length > 0)
    return false;
  try {
    resolveModels([], process.env);
    return false;
  } catch {
    return true;
  }
}

/** Shows the ways to get a model, and asks which to use of those that need no key. Undefined if none is picked. */
export async function offerModel(reason: RefuteError): Promise<string | undefined> {
  printNotice(reason.message);
  const agents = PROVIDERS.filter(({ standsAlone, prefix }) => standsAlone && prefix !== LOCAL.name);
  const ready = (await checkProviders({ env: process.env })).filter(
    ({ name, ready }) => ready && agents.some(({ prefix }) => prefix === name),
  );
  const choices = [...ready.map(({ name, detail }) => ({ name, note: detail })), LOCAL];
  const rows = choices.map(({ name, note }, index) => `  ${index + 1}  ${name}: ${note}`);
  process.stderr.write(inertText(`\nReady now:\n${rows.join('\n')}\n`));

  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await terminal
    .question('Type a number to use it for this run, or Enter to stop: ')
    .catch(() => '');
  terminal.close();
  const picked = choices[Number(typed) - 1]?.name;
  if (picked) printNotice(`To keep this choice, set REFUTE_MODEL=${picked}.`);
  return picked;
}
