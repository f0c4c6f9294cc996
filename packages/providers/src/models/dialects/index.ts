// All that needs undici and zod. Reach it only through `await import()`, so that start-up does not pay for them.

export { httpModel } from '../http/http-model.js';
export { anthropicMessages } from './anthropic-messages.js';
export { chatCompletions } from './chat-completions.js';
export { ollamaChat } from './ollama-chat.js';
export { ollamaContextLimit } from './ollama-show.js';
