export { type ErrorCode, RefuteError, toRefuteError } from './errors.js';
export type { SearchMatch, SourceFile, Workspace } from './evidence/workspace.js';
export { LIMITS } from './limits.js';
export type { JsonSchema, LLMClient, LLMReply, LLMRequest, Message, ReplyUsage } from './llm/client.js';
export { addUsage, estimateTokens, NO_USAGE, type Usage } from './llm/usage.js';
export * from './targets/index.js';
export { clip, count, oneLine, stripControls } from './text.js';
