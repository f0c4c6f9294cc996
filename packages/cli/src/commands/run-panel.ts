import { panelJob, readTeamLenses, type Settings } from '@refute/jobs';
import { printNotice } from '@refute/providers';
import type { ExitCode } from '@refute/providers/flags';
import { configured, teamFiles } from '../here.js';
import { Session } from '../session.js';
import { readPanelInput } from './panel-input.js';

export async function runPanelCommand(words: string[], flags: Settings): Promise<ExitCode> {
  const settings = await configured('panel', flags);
  const session = new Session(settings, { inputs: [settings.pr, settings.findings, ...words] });
  const input = await readPanelInput(words, settings);
  const team = { lenses: await readTeamLenses(teamFiles(flags)), isFromWorkingTree: true };
  const report = await session.run(panelJob, { ...input, team });
  if ('diff' in input || 'base' in input) {
    printNotice('For a list of every bug in a change, with the repository read, use "refute review".');
  }
  return session.finish(report);
}
