import * as z from 'zod/mini';
import { lenient } from './lenient.js';

/** A server's account of why it gave no reply, whichever of the many shapes it came in. */
export class HttpError {
  /** The HTTP status, or the one that an error inside a 200 stands for. */
  readonly status: number;
  readonly message: string;
  /** Its codes, types and the parameter it names, joined by spaces. */
  readonly tags: string;
  readonly retryAfterMs: number | undefined;
  /** The server's own word on whether to try again. */
  readonly shouldRetry: boolean | undefined;

  constructor(status: number, body: unknown, headers: Headers = {}) {
    const fault = errorIn(body);
    const { metadata } = fault;
    const tags = [fault.code, fault.type, fault.status, fault.param, metadata?.error_type];
    const details = fault.details === undefined ? '' : JSON.stringify(fault.details);
    this.tags = [...tags, metadata?.limit_source, metadata?.reasons && 'moderation', details].join(' ');
    this.message = [fault.message, metadata?.raw].filter(Boolean).join(': ').slice(0, 20_000);
    this.status = status >= 300 ? status : innerStatus(fault.code, this.tags);
    this.retryAfterMs = retryAfter(headers, details);
    this.shouldRetry = headers['x-should-retry'] ? headers['x-should-retry'] === 'true' : undefined;
  }
}

type Headers = Record<string, string | string[] | undefined>;

const text = lenient(z.string());
const ErrorBody = z.object({
  message: text,
  code: lenient(z.union([z.string(), z.number()])),
  type: text,
  status: text,
  param: text,
  details: z.optional(z.unknown()),
  metadata: lenient(
    z.object({ error_type: text, limit_source: text, raw: text, reasons: z.optional(z.unknown()) }),
  ),
});
const Envelope = z.object({ error: z.optional(z.unknown()), detail: z.optional(z.unknown()) });
// How Python servers report a field: {"loc":["body","max_tokens"],"msg":"Extra inputs are not permitted"}
const FieldError = z.object({ loc: z.array(z.unknown()), msg: z.string() });

function errorIn(body: unknown, depth: number = 0): Partial<z.infer<typeof ErrorBody>> {
  if (typeof body === 'string') return { message: body };
  if (depth > 4) return {};
  if (Array.isArray(body)) return errorIn(body[0], depth + 1);
  const field = FieldError.safeParse(body).data;
  if (field) return { message: `${field.loc.join('.')}: ${field.msg}` };
  const { error, detail } = Envelope.safeParse(body).data ?? {};
  const inner = error ?? detail;
  return inner ? errorIn(inner, depth + 1) : (ErrorBody.safeParse(body).data ?? {});
}

function innerStatus(code: string | number | undefined, tags: string): number {
  if (Number(code) >= 400 && Number(code) < 600) return Number(code);
  if (/rate_limit/.test(tags)) return 429;
  if (/authentication|invalid_api_key/.test(tags)) return 401;
  if (/not_found/.test(tags)) return 404;
  return /invalid_request|context_length/.test(tags) ? 400 : 502;
}

function retryAfter(headers: Headers, details: string): number | undefined {
  const header = String(headers['retry-after'] ?? '');
  const waits = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    // Gemini: {"retryDelay":"17s"}
    Number(/"retryDelay":"([\d.]+)s"/.exec(details)?.[1]) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
