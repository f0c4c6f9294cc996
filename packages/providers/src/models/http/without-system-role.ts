import type { LLMRequest } from '@refute/core';

/** The request with its system message at the start of the first user message. */
export function withoutSystemRole(request: LLMRequest): LLMRequest {
  const [system, first, ...later] = request.messages;
  if (system?.role !== 'system' || first?.role !== 'user') return request;
  const opening = `${system.content}\n\n`;
  return {
    ...request,
    messages: [{ role: 'user', content: opening + first.content }, ...later],
    sharedChars: request.sharedChars && opening.length + request.sharedChars,
  };
}
