import { existsSync } from 'node:fs';
import { RefuteError } from '@refute/core';
import type { PanelInput, Settings } from '@refute/jobs';
import { readText } from '@refute/providers';
import { readChangeInput } from './change-input.js';
import { readFindingsInput } from './findings-input.js';
import { meantCommand, noCommand } from './mistyped-command.js';

const MAX_PATH_LENGTH = 200;

async function readClaim([claim = '', ...rest]: string[]): Promise<string> {
  // A mistyped command would cost calls and then pass. After `--`, a word is what it is.
  const meant = process.argv.includes('--') ? undefined : meantCommand(claim);
  if (rest.length > 0 || meant) throw noCommand(claim, meant);
  if (claim === '-') return readText('-');
  if (/^[^\s/]*(\/[^\s/]+)*\.\w+$/.test(claim.slice(0, MAX_PATH_LENGTH)) && existsSync(claim)) {
    throw new RefuteError(
      'input',
      `${claim} is a file. Give it to --pr or --findings, or as a claim with "- < FILE".`,
    );
  }
  return claim;
}

export async function readPanelInput(words: string[], { pr, base, findings }: Settings): Promise<PanelInput> {
  const sources = [words[0], pr, base, findings].filter((source) => source !== undefined);
  if (sources.length !== 1) {
    throw new RefuteError(
      'input',
      'Give one of: a claim, --pr FILE, --base REF or --findings FILE. To review this branch, run "refute review". See --help.',
    );
  }
  const change = await readChangeInput({ pr, base });
  if (change) return change;
  return findings === undefined ? { claim: await readClaim(words) } : readFindingsInput(findings);
}
