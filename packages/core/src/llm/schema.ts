import type { JsonObject } from '../json.js';
import type { JsonSchema } from './client.js';

/** One kind of reply: its schema for the wire, and how to read it. */
export interface ReplyFormat<T> {
  name: string;
  schema: JsonSchema;
  /** Throws a `RefuteError` that tells the model what is wrong. */
  read(answer: JsonObject): T;
}

export const STRING: JsonSchema = { type: 'string' };
export const BOOLEAN: JsonSchema = { type: 'boolean' };
export const NUMBER: JsonSchema = { type: 'number' };
export const INTEGER: JsonSchema = { type: 'integer' };

/** Strict providers want every key required and no others allowed. */
export function objectOf(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

export const arrayOf = (items: JsonSchema): JsonSchema => ({ type: 'array', items });
export const enumOf = (options: readonly string[]): JsonSchema => ({ type: 'string', enum: options });
export const nullable = (schema: JsonSchema): JsonSchema => ({ anyOf: [schema, { type: 'null' }] });
