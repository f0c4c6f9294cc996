import type { Settings } from '@refute/jobs';
import type { Output } from '@refute/providers';

const isSet = (value: string | undefined): boolean =>
  value !== undefined && !['', '0', 'false'].includes(value);

/** Whether a person is watching standard output, and has not asked for something else to be put there. */
export function wantsLiveView({ plain, json, format }: Settings, { file }: Output): boolean {
  const { TERM, CI, CONTINUOUS_INTEGRATION } = process.env;
  const canRedraw = process.stdout.isTTY && TERM !== 'dumb' && !isSet(CI) && !isSet(CONTINUOUS_INTEGRATION);
  const isTaken = file === undefined && (json || format !== undefined);
  return Boolean(canRedraw && !plain && !isTaken);
}

/** Ink takes longer to load than all the rest, so nothing imports it but this. */
export async function loadTui(): Promise<typeof import('@refute/tui')> {
  // With DEV=true, Ink looks for React's developer tools as it loads.
  const { DEV } = process.env;
  delete process.env.DEV;
  try {
    return await import('@refute/tui');
  } finally {
    if (DEV !== undefined) process.env.DEV = DEV;
  }
}
