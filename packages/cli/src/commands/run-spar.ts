import { type Settings, sparJob } from '@refute/jobs';
import type { ExitCode } from '@refute/providers/flags';
import { configured } from '../here.js';
import { Session } from '../session.js';
import { readFindingsInput } from './findings-input.js';

export async function runSparCommand([file = '']: string[], flags: Settings): Promise<ExitCode> {
  const settings = await configured('spar', flags);
  const session = new Session(settings, { inputs: [file] });
  const { findings, document } = await readFindingsInput(file);
  return session.finish(await session.run(sparJob, { findings }), document);
}
