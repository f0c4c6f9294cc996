// Parses a diff in a fresh process, and prints the time and the memory that its result holds: PARSER FILE
import { readFileSync } from 'node:fs';

const CORE = new URL('../../../packages/core/dist/index.js', import.meta.url).href;
const [parser, file = ''] = process.argv.slice(2);
const parse = parser === 'refute' ? (await import(CORE)).parseDiff : (await import('parse-diff')).default;
const text = readFileSync(file, 'utf8');

/** @returns {number} */
function heapBytes() {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

const before = heapBytes();
const start = performance.now();
const files = parse(text);
const ms = performance.now() - start;
console.log(
  JSON.stringify({ ms, mb: (heapBytes() - before) / 1e6, files: files.length, length: text.length }),
);
