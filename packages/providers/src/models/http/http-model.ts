import type { LLMReply } from '@refute/core';
import { redactKeys } from '../../system/redact-keys.js';
import { DEFAULT_OUTPUT_TOKENS } from '../common/output-tokens.js';
import type { ConnectionRequest, ModelConnection, ProviderSettings } from '../common/provider.js';
import { adaptTo } from './adapt-to.js';
import { assumedCapabilities, type Capabilities, withContextFor, withRoomFor } from './capabilities.js';
import type { Dialect } from './dialect.js';
import type { Endpoint } from './endpoint.js';
import { explainHttpError } from './explain-http-error.js';
import { HttpError } from './http-error.js';
import { capThatFits } from './lower-cap.js';
import { type Completion, readResponse } from './read-response.js';
import { replyFailure } from './reply-failure.js';
import { Transport } from './transport.js';
import { withoutSystemRole } from './without-system-role.js';

/** For a reply within the default cap. A larger cap is given as much more time. */
const DEFAULT_TIMEOUT_MS = 300_000;
/** A longer reply takes minutes, and servers and proxies drop a connection that is silent for so long. */
const LARGEST_UNSTREAMED_CAP = 16_384;
/** A cap that one long prompt forced lower than this is not held against other calls. */
const SMALLEST_SHARED_CAP = 2048;

export interface HttpModelOptions extends Pick<ModelConnection, 'contextTokens' | 'cachesOnceBegun'> {
  model: string;
  endpoint: Endpoint;
  dialect: Dialect;
  settings: ProviderSettings;
  context?: Capabilities['context'];
}

/** One model behind HTTP. A request is made again only with a change that the server's refusal calls for. */
export function httpModel(options: HttpModelOptions): ModelConnection {
  const { model, endpoint, dialect, settings, context, ...traits } = options;
  const transport = new Transport(endpoint, settings.env);
  const lacksVersion = Boolean(dialect.followsVersion) && !/\/v\d/.test(endpoint.baseUrl.pathname);
  let learned: Capabilities = { ...assumedCapabilities(dialect.capName, settings.maxOutputTokens), context };

  async function complete(asked: ConnectionRequest): Promise<LLMReply> {
    const request = { ...asked, model };
    let ownCap = Number.POSITIVE_INFINITY;
    for (;;) {
      learned = withRoomFor(learned, request);
      const known = learned;
      const sent = { ...known, cap: Math.min(known.cap, ownCap) };
      const result = await send(request, sent);
      if (!(result instanceof HttpError)) {
        if (sent.cap < known.cap) keepLowerCap(sent.cap);
        return toReply(result, request, sent);
      }
      const lowerCap = sent.capNames.length > 0 && capThatFits(sent.cap, result);
      if (lowerCap) {
        ownCap = lowerCap;
        continue;
      }
      const adapted = adaptTo(sent, result);
      if (!adapted) throw explainHttpError(result, { endpoint, model, lacksVersion });
      // Calls in flight meet the same refusal: only the first to hear it takes a step.
      if (learned === known) learned = { ...adapted, cap: Math.min(known.cap, adapted.ceiling) };
    }
  }

  function send(request: ConnectionRequest, sent: Capabilities): Promise<Completion | HttpError> {
    const wantsStream = Boolean(request.onText ?? request.onBegin) || sent.cap > LARGEST_UNSTREAMED_CAP;
    const stream = wantsStream && !sent.dropped.includes('stream');
    const accepted = sent.dropped.includes('system_role') ? withoutSystemRole(request) : request;
    return transport.exchange({
      path: dialect.path,
      body: dialect.body(accepted, sent, stream),
      timeoutMs: settings.timeoutMs ?? DEFAULT_TIMEOUT_MS * Math.max(1, sent.cap / DEFAULT_OUTPUT_TOKENS),
      signal: request.signal,
      read: (response) => readResponse(response, dialect, request),
    });
  }

  function keepLowerCap(accepted: number): void {
    const cap = Math.max(accepted, SMALLEST_SHARED_CAP);
    if (cap < learned.cap) learned = { ...learned, cap };
  }

  function toReply(completion: Completion, request: ConnectionRequest, sent: Capabilities): LLMReply {
    learned = learnFrom(completion, learned);
    const failure = replyFailure(completion, { endpoint, request, sent, next: learned });
    if (failure) throw failure;
    const { text, usage } = completion;
    return { text: redactKeys(text, [endpoint.key]), ...(usage && { usage }) };
  }

  return { ...traits, complete, close: () => transport.close() };
}

/** What to change after a completion that was cut off or misplaced. */
function learnFrom({ text, end, usage, hasJsonInReasoning }: Completion, known: Capabilities): Capabilities {
  if (end === 'length') {
    const cap = known.ceiling;
    return withContextFor({ ...known, cap }, (usage?.promptTokens ?? 0) + cap);
  }
  // Some servers hold the model's thinking to the format, and so file the whole answer as thinking.
  const misplaced = hasJsonInReasoning && !text.trim();
  return misplaced ? { ...known, format: 'none' } : known;
}
