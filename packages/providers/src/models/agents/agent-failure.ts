import { type ErrorCode, type NameSetting, oneLine, RefuteError } from '@refute/core';
import type { ProcessResult } from '../../system/process/run-process.js';
import { redactKeys } from '../../system/redact-keys.js';
import { AGENT_HELP, type Agent } from './agent.js';

// The programs report failures in prose alone. The first match decides.
const KINDS: [ErrorCode, RegExp][] = [
  ['credit', /status:? 402|credit balance|insufficient.quota|quota exceeded|usage limit|hit your .*limit/i],
  [
    'auth',
    /status:? 401|not logged in|invalid api key|please run \/login|token (has )?expired|sign in again/i,
  ],
  ['rate-limit', /status:? 429|rate.limit/i],
  ['context', /prompt is too long|context.(window|length)/i],
  ['model', /status:? 404|model_not_found|model.{0,80}(not supported|does not exist)/i],
  ['network', /unable to connect|connection (error|failed|refused)|error sending request|ECONN|ENOTFOUND/i],
  ['reply', /structured.output/i],
];
const UNKNOWN_FLAG = /unknown (option|feature|configuration field)|unexpected argument/i;

/** The error for a call that failed. The programs retry by themselves, so none is retryable. */
export function agentFailure(agent: Agent, reported: string, result: ProcessResult): RefuteError {
  const said = whatItSaid(agent, reported, result);
  const code = KINDS.find(([, pattern]) => pattern.test(said))?.[0] ?? 'provider';
  const cause = `${agent.name} failed: ${said.replace(/\.?$/, '.')}`;
  const cure = (name: NameSetting): string =>
    UNKNOWN_FLAG.test(said) ? `Update ${agent.name}.` : cureFor(code, agent, name);
  return new RefuteError(code, (name) => `${cause} ${cure(name)}`.trim(), {
    setting: code === 'rate-limit' ? 'concurrency' : undefined,
  });
}

/** The program's own words, or else the end of its standard error: on one line, and without keys. */
export function whatItSaid(agent: Agent, reported: string, { code, stderr }: ProcessResult): string {
  const errors = stderr.split('\n').filter((line) => line.trim() !== '' && !/^warning/i.test(line));
  const words = reported || errors.slice(-5).join(' ') || (code === null ? 'killed' : `exit code ${code}`);
  return oneLine(redactKeys(words, agent.secrets), 500);
}

function cureFor(code: ErrorCode, { name, env }: Agent, nameSetting: NameSetting): string {
  switch (code) {
    case 'auth':
      return AGENT_HELP[name].logIn;
    case 'credit':
      return 'Add credit, wait for the limit to reset, or choose another model.';
    case 'rate-limit':
      return `Try again later, or lower ${nameSetting('concurrency')}.`;
    case 'context':
      return 'Send less at once, or choose a model with a larger context.';
    case 'model':
      return `Name a model that the account can use, as ${name}:MODEL.`;
    case 'network':
      return env.CODEX_SANDBOX_NETWORK_DISABLED
        ? "Codex's sandbox blocks the network: run refute outside it."
        : 'Check the network and any base URL.';
    default:
      return '';
  }
}
