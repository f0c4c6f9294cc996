import * as z from 'zod/mini';
import { lenient } from './lenient.js';

const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|input token count|maximum model length/i;
export const WRONG_PATH =
  /(unexpected|unknown|invalid|no such) (endpoint|route|path|(request )?url)|cannot POST/i;

/** An error response, read from any of the shapes that servers give it. */
export class HttpError {
  /** The HTTP status, or the one that an error inside a 200 stands for. */
  readonly status: number;
  /** The status as the server sent it. */
  readonly sentStatus: number;
  readonly message: string;
  /** The message, then its codes, types and the parameter that it names: what patterns are matched against. */
  readonly words: string;
  readonly retryAfterMs: number | undefined;
  /** The `x-should-retry` header. */
  readonly shouldRetry: boolean | undefined;

  constructor(status: number, body: unknown, headers: Headers = {}) {
    const fields = errorIn(body);
    const { metadata } = fields;
    const tags = [fields.code, fields.type, fields.status, fields.param, metadata?.error_type];
    const details = fields.details === undefined ? '' : JSON.stringify(fields.details);
    const allTags = [...tags, metadata?.limit_source, metadata?.reasons && 'moderation', details].join(' ');
    this.message = [fields.message, metadata?.raw].filter(Boolean).join(': ').slice(0, 20_000);
    this.words = `${this.message} ${allTags}`;
    this.sentStatus = status;
    this.status = status >= 300 ? status : innerStatus(fields.code, allTags, this.message);
    this.retryAfterMs = retryAfter(headers, details);
    this.shouldRetry = headers['x-should-retry'] ? headers['x-should-retry'] === 'true' : undefined;
  }

  get isInvalidRequest(): boolean {
    return this.status === 400 || this.status === 422;
  }

  /** Whether the request did not fit the model's context. */
  get isOverflow(): boolean {
    return this.status !== 429 && OVERFLOW.test(this.words);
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

function innerStatus(code: string | number | undefined, tags: string, message: string): number {
  if (Number(code) >= 400 && Number(code) < 600) return Number(code);
  if (/rate_limit/.test(tags)) return 429;
  if (/authentication|invalid_api_key/.test(tags)) return 401;
  if (/not_found/.test(tags) || WRONG_PATH.test(message)) return 404;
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
