// All that needs undici and zod. Reach it only through `await import()`, so that start-up does not pay for them.
export { anthropicMessages } from './dialects/anthropic-messages.js';
export { chatCompletions } from './dialects/chat-completions.js';
export { ollamaChat } from './dialects/ollama-chat.js';
export { httpModel } from './http-model.js';
