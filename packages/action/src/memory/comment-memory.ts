import type { ReviewMemory } from '@refute/core';
import type { Seal } from './seal.js';

/** Of a comment's 65,536 characters. The rest is for people. */
const MAX_SEALED_LENGTH = 40_000;
/** The comment's last line, where no quoted text can be. */
const MEMORY_LINE = /(?<=\n)<!-- refute:v1 memory (\S{1,40000}) -->(?=\s*$)/;

/** The hidden line of a summary comment that holds its memory, or '' without one. */
export function memoryLineIn(body: string = ''): string {
  return MEMORY_LINE.exec(body)?.[0] ?? '';
}

/** The memory's text, or undefined unless the signature checks. */
export function openMemoryLine(line: string, seal: Seal): string | undefined {
  return seal.open(MEMORY_LINE.exec(`\n${line}`)?.[1] ?? '');
}

/** The memory, and then less and less of it. A file that is forgotten is read again; a finding would be lost. */
function* shrinking(memory: ReviewMemory): Generator<ReviewMemory> {
  yield memory;
  const findings = memory.findings.map((finding) => ({ ...finding, excerpt: [] }));
  yield { ...memory, findings };
  for (let kept = memory.files.length; kept > 0; ) {
    kept = Math.floor(kept / 2);
    yield { ...memory, findings, files: memory.files.slice(0, kept) };
  }
}

/** Undefined where the findings alone are too large for a comment. */
export function toMemoryLine(memory: ReviewMemory, seal: Seal): string | undefined {
  for (const smaller of shrinking(memory)) {
    const sealed = seal.close(JSON.stringify(smaller));
    if (sealed.length <= MAX_SEALED_LENGTH) return `<!-- refute:v1 memory ${sealed} -->`;
  }
  return undefined;
}
