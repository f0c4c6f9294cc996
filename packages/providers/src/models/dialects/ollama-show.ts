import { text } from 'node:stream/consumers';
import * as z from 'zod/mini';
import type { ProviderSettings } from '../common/provider.js';
import type { Endpoint } from '../http/endpoint.js';
import { jsonOrText } from '../http/lenient.js';
import { Transport } from '../http/transport.js';

const TIMEOUT_MS = 10_000;
const Shown = z.object({ model_info: z.record(z.string(), z.unknown()) });
const Tokens = z.int().check(z.gt(0));

/** The largest context of a model, where Ollama says. If it cannot, the first call will report why. */
export async function ollamaContextLimit(
  endpoint: Endpoint,
  model: string,
  { env, signal }: ProviderSettings,
): Promise<number | undefined> {
  const transport = new Transport(endpoint, env);
  const answer = await transport
    .exchange({
      path: '/api/show',
      body: { model },
      timeoutMs: TIMEOUT_MS,
      signal,
      read: ({ body }) => text(body),
    })
    .catch(() => '');
  await transport.close();
  const facts = Shown.safeParse(jsonOrText(answer)).data?.model_info ?? {};
  // "llama.context_length". A vision model has "mllama.vision.context_length" too.
  const name = Object.keys(facts).find((key) => /^[^.]+\.context_length$/.test(key));
  return Tokens.safeParse(name && facts[name]).data;
}
