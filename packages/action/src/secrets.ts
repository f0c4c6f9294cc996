import { getInput, setSecret } from '@actions/core';
import type { Environment } from '@refute/providers';
import { NO_KEY_NEEDED } from './choose-models.js';

const INPUTS = ['api-key', 'openrouter-api-key', 'github-token'];
const KEY_VARIABLE = /^(REFUTE|OPENROUTER|OPENAI|ANTHROPIC|GEMINI|OLLAMA)_API_KEY$/;
/** Anything shorter is a placeholder, which ordinary words contain. */
const SHORTEST_SECRET = 8;

export type Redact = (text: string) => string;

/** Has the runner mask every key in the log. It masks nothing in comments or files: the result does that. */
export function maskSecrets(env: Environment): Redact {
  const variables = Object.keys(env).filter((name) => KEY_VARIABLE.test(name));
  const secrets = [...INPUTS.map((name) => getInput(name)), ...variables.map((name) => env[name] ?? '')]
    .flatMap((value) => value.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line !== '' && line !== NO_KEY_NEEDED);
  for (const secret of secrets) setSecret(secret);
  const telling = secrets.filter(({ length }) => length >= SHORTEST_SECRET);
  return (text) => telling.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}
