import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { renderJson } from '@refute/core';
import { type Settings, verifyJob } from '@refute/jobs';
import { prepareFile, saveFile } from '@refute/providers';
import type { ExitCode } from '@refute/providers/flags';
import { Session } from '../session.js';
import { readFindingsInput } from './findings-input.js';

export async function runVerifyCommand([file = '']: string[], settings: Settings): Promise<ExitCode> {
  const session = new Session(settings, { defaultFormat: 'markdown', inputs: [file] });
  const { findings, document } = await readFindingsInput(file);
  const { logDir, dryRun } = settings;
  const log =
    logDir && !dryRun && prepareFile(join(logDir, `goat-review-refuter.${randomUUID().slice(0, 8)}.json`));
  const report = await session.run(verifyJob, { findings });
  const code = session.finish(report, document);
  if (log) saveFile(log, renderJson(report));
  return code;
}
