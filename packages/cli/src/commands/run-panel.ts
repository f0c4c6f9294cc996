import { dryRun, type PanelOptions, parseCalibration, runPanels, seatPanel, skipPanel } from '@refute/core';
import {
  chooseLenses,
  type LensFlags,
  namedModels,
  printNotice,
  readText,
  resolveModels,
} from '@refute/providers';
import type { ExitCode } from '../exit-codes.js';
import type { ModelFlags, OutputFlags } from '../flags.js';
import { Session } from '../session.js';
import { type InputFlags, readPanelInput } from './panel-input.js';

interface PanelFlags extends InputFlags, LensFlags, ModelFlags, OutputFlags {
  threshold?: number;
  examine?: boolean;
  examiner?: string;
  calibration?: string;
}

export async function runPanelCommand(words: string[], flags: PanelFlags): Promise<ExitCode> {
  const session = new Session(flags);
  const lenses = await chooseLenses(flags, printNotice);
  const { threshold, examine } = flags;
  seatPanel({ lenses, threshold });
  const calibration =
    flags.calibration === undefined ? undefined : parseCalibration(await readText(flags.calibration));
  const { plan, workspace } = await readPanelInput(words, flags);
  const settings: PanelOptions = { lenses, threshold, examine, workspace };

  const draft = plan();
  if (flags.dryRun)
    return session.finish(await dryRun('panel', draft, (client) => runPanels(client, draft, settings)));
  if (draft.targets.length === 0) return session.finish(skipPanel(draft));

  const models = resolveModels(namedModels(flags), process.env);
  const examiners = examine && flags.examiner ? resolveModels([flags.examiner], process.env) : [];
  const panel = { ...settings, models, examiner: examiners[0], calibration };
  seatPanel(panel);
  const report = await session.run([...models, ...examiners], ({ client, contextTokens }, options) =>
    runPanels(client, contextTokens ? plan(contextTokens) : draft, { ...panel, ...options }),
  );
  return session.finish(report);
}
