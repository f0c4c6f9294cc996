import { type LLMClient, RefuteError } from '@refute/core';

/** Hands each request to the client of the model that it names. */
export function routeByModel(clients: ReadonlyMap<string, LLMClient>): LLMClient {
  return {
    async complete(request) {
      const client = clients.get(request.model);
      if (client) return client.complete(request);
      const known = [...clients.keys()].join(', ');
      throw new RefuteError('model', `The model ${request.model} is not connected. Use one of: ${known}.`);
    },
  };
}
