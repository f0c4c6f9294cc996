import { claudeProvider, codexProvider } from './agents/agent-providers.js';
import type { Provider } from './common/provider.js';
import { anthropic } from './hosted/anthropic.js';
import { unprefixed } from './hosted/default-endpoint.js';
import { gemini } from './hosted/gemini.js';
import { ollama } from './hosted/ollama.js';
import { openai } from './hosted/openai.js';
import { localProvider } from './local/local-provider.js';

/** Every provider. With no model named, the first whose key is set is used. */
export const PROVIDERS: readonly Provider[] = [
  // One a line.
  unprefixed,
  localProvider,
  anthropic,
  openai,
  gemini,
  ollama,
  claudeProvider,
  codexProvider,
];
