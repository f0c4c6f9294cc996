import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { renderJson } from '@refute/core';
import { type Settings, verifyJob } from '@refute/jobs';
import { prepareFile, saveFile } from '@refute/providers';
import type { ExitCode } from '@refute/providers/flags';
import { configured } from '../here.js';
import { prepareProofFolder, saveProofs } from '../save-proofs.js';
import { Session } from '../session.js';
import { readChangeInput, requireOneStandardInput } from './change-input.js';
import { readFindingsInput } from './findings-input.js';

export async function runVerifyCommand([file = '']: string[], flags: Settings): Promise<ExitCode> {
  const settings = await configured('verify', flags);
  const session = new Session(settings, { defaultFormat: 'markdown', inputs: [file, settings.pr] });
  requireOneStandardInput([file, settings.pr]);
  const { findings, document } = await readFindingsInput(file);
  const change = await readChangeInput(settings);
  const { logDir, dryRun } = settings;
  const log =
    logDir && !dryRun && prepareFile(join(logDir, `goat-review-refuter.${randomUUID().slice(0, 8)}.json`));
  prepareProofFolder(settings.saveProofs);

  const report = await session.run(verifyJob, { findings, change });
  const code = session.finish(report, document);
  if (log) saveFile(log, renderJson(report));
  saveProofs(report, settings.saveProofs);
  return code;
}
