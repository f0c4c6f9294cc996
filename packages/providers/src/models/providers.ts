import { claudeProvider, codexProvider } from './agents/agent-providers.js';
import { anthropic } from './anthropic.js';
import { gemini } from './gemini.js';
import { localProvider } from './local/local-provider.js';
import { ollama } from './ollama.js';
import { openai } from './openai.js';
import type { Provider } from './provider.js';

/** Every provider that has a prefix. With no model named, the first whose key is set is used. */
export const PROVIDERS: readonly Provider[] = [
  // One a line.
  localProvider,
  anthropic,
  openai,
  gemini,
  ollama,
  claudeProvider,
  codexProvider,
];
