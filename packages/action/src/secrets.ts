import { getInput, setSecret } from '@actions/core';
import { type Environment, redactKeys } from '@refute/providers';
import { KEY_VARIABLES, NO_KEY_NEEDED } from './choose-models.js';
import type { Redact } from './step/log.js';

const INPUTS = ['api-key', 'openrouter-api-key', 'github-token', 'memory-key'];

/** Has the runner mask every key in the log. It masks nothing in comments or files: the result does that. */
export function maskSecrets(env: Environment): Redact {
  const secrets = [...INPUTS.map((name) => getInput(name)), ...KEY_VARIABLES.map((name) => env[name] ?? '')]
    .flatMap((value) => value.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line !== '' && line !== NO_KEY_NEEDED);
  for (const secret of secrets) setSecret(secret);
  return (text) => redactKeys(text, secrets);
}
