import { resolve } from 'node:path';
import { getInput } from '@actions/core';
import { type Lens, RefuteError, seatPanel } from '@refute/core';
import { chooseLenses, type Environment } from '@refute/providers';
import type { ModelInputs } from './choose-models.js';
import { warn } from './log.js';

const DEFAULT_BUDGET = 400_000;
/** Five days, which also keeps a timer from overflowing. */
const LONGEST_JOB_SECONDS = 432_000;

export interface Inputs extends ModelInputs {
  lenses: Lens[];
  threshold?: number;
  ignore: string[];
  maxDiffBytes?: number;
  budget: number;
  concurrency?: number;
  timeoutMs?: number;
  /** The folder that a checkout would be in. */
  workspace: string;
  /** Absolute, as `sarifFile` is. */
  findings?: string;
  sarifFile?: string;
  commentId: string;
  blocking: boolean;
  token: string;
}

function wholeNumber(name: string): number | undefined {
  const text = getInput(name);
  if (text === '') return undefined;
  const value = /^(\d+|\d{1,3}([,_ ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : 0;
  if (value >= 1 && Number.isSafeInteger(value)) return value;
  throw new RefuteError('input', `The input ${name} is "${text}". Give a whole number, 1 or more.`);
}

function isOn(name: string, text: string = ''): boolean {
  if (/^(true|yes|on|1)$/i.test(text.trim())) return true;
  if (/^(false|no|off|0|)$/i.test(text.trim())) return false;
  throw new RefuteError('input', `${name} is "${text}". Give true or false.`);
}

/** One item a line, or separated by commas. The commas of a glob's `{a,b}` separate nothing. */
function list(name: string): string[] {
  return getInput(name)
    .split('\n')
    .map((line) => line.trim().replace(/^- /, ''))
    .filter((line) => !line.startsWith('#'))
    .flatMap((line) => line.split(/,(?![^{]*\})/))
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
}

async function readLenses(): Promise<Lens[]> {
  const named = list('lenses');
  return chooseLenses(
    { refuters: wholeNumber('refuters'), lenses: named.length > 0 ? named : undefined },
    warn,
  );
}

/** Throws a `RefuteError` for anything that cannot work, before a request is made. */
export async function readInputs(env: Environment): Promise<Inputs> {
  const workspace = resolve(env.GITHUB_WORKSPACE ?? '.');
  const path = (name: string): string | undefined =>
    getInput(name) ? resolve(workspace, getInput(name)) : undefined;
  const findings = path('findings');
  const panel = { lenses: await readLenses(), threshold: wholeNumber('threshold') };
  seatPanel(panel);
  const seconds = wholeNumber('timeout');
  const models = list('models');
  const token = getInput('github-token');
  if (!token)
    throw new RefuteError('input', "The input github-token is empty. Leave it out to use the job's.");
  return {
    ...panel,
    apiKey: getInput('api-key'),
    openRouterKey: getInput('openrouter-api-key'),
    baseUrl: getInput('base-url'),
    models: models.length > 0 ? models : list('model'),
    ignore: list('ignore'),
    maxDiffBytes: wholeNumber('max-diff-bytes'),
    budget: wholeNumber('budget') ?? DEFAULT_BUDGET,
    concurrency: wholeNumber('concurrency'),
    timeoutMs: seconds && Math.min(seconds, LONGEST_JOB_SECONDS) * 1000,
    workspace,
    findings,
    sarifFile: path('sarif-file'),
    commentId: getInput('comment-id') || (findings ? 'findings' : 'review'),
    blocking: [
      isOn('The input fail-on-refuted', getInput('fail-on-refuted')),
      isOn('REFUTE_BLOCKING', env.REFUTE_BLOCKING),
    ].includes(true),
    token,
  };
}
