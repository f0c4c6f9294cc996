import { resolve } from 'node:path';
import { getInput } from '@actions/core';
import { RefuteError } from '@refute/core';
import { oneOf, onOff, type Settings } from '@refute/jobs';
import type { Environment } from '@refute/providers';
import { parseValue, readSettings } from './read-settings.js';

const MODES = oneOf('panel', 'review');

/** An input that was not given is empty. */
export interface KeyInputs {
  apiKey: string;
  openRouterKey: string;
  baseUrl: string;
}

/** The inputs of the settings table, and the Action's own. */
export interface Inputs extends KeyInputs {
  command: 'panel' | 'review' | 'verify';
  settings: Settings;
  /** The folder that a checkout would be in. */
  workspace: string;
  /** Absolute, as `sarifFile` is. */
  findings?: string;
  sarifFile?: string;
  commentId: string;
  blocking: boolean;
  token: string;
  memoryKey: string;
}

function isOn(name: string, text: string = ''): boolean {
  return parseValue(name, text.trim() || 'false', onOff);
}

/** Throws a `RefuteError` for a value that cannot work, before a request is made. */
export function readInputs(env: Environment): Inputs {
  const workspace = resolve(env.GITHUB_WORKSPACE ?? '.');
  const path = (name: string): string | undefined =>
    getInput(name) ? resolve(workspace, getInput(name)) : undefined;
  const findings = path('findings');
  const mode = parseValue('The input mode', getInput('mode').toLowerCase() || 'panel', MODES);
  if (findings && mode === 'review') {
    throw new RefuteError('input', 'findings are checked in place of a review. Give each a step of its own.');
  }
  const token = getInput('github-token');
  if (!token)
    throw new RefuteError('input', "The input github-token is empty. Leave it out to use the job's.");
  return {
    command: findings ? 'verify' : mode,
    settings: readSettings(),
    apiKey: getInput('api-key'),
    openRouterKey: getInput('openrouter-api-key'),
    baseUrl: getInput('base-url'),
    workspace,
    findings,
    sarifFile: path('sarif-file'),
    commentId: getInput('comment-id') || (findings ? 'findings' : 'review'),
    blocking: [
      isOn('The input fail-on-refuted', getInput('fail-on-refuted')),
      isOn('REFUTE_BLOCKING', env.REFUTE_BLOCKING),
    ].includes(true),
    token,
    memoryKey: getInput('memory-key'),
  };
}
