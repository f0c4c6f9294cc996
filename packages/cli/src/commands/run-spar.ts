import { type Settings, sparJob } from '@refute/jobs';
import type { ExitCode } from '@refute/providers/flags';
import { Session } from '../session.js';
import { readFindingsInput } from './findings-input.js';

export async function runSparCommand([file = '']: string[], settings: Settings): Promise<ExitCode> {
  const session = new Session(settings, { inputs: [file] });
  const { findings, document } = await readFindingsInput(file);
  return session.finish(await session.run(sparJob, { findings }), document);
}
