import type { Lens } from '@refute/core';
import { chooseLenses, type LensSources } from '@refute/providers';
import type { Settings } from '../settings/index.js';
import { type JobContext, pathFrom } from './context.js';

export function lensesFor(settings: Settings, sources: LensSources, context: JobContext): Promise<Lens[]> {
  const lensFile = settings.lensFile?.map((file) => pathFrom(context, file));
  return chooseLenses({ ...settings, lensFile }, (message) => context.onNotice?.(message), sources);
}
