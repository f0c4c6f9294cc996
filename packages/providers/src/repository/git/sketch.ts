/** A Bloom filter of the runs of four bytes in a file, with about a bit for each byte. It can tell that a text is not there. */
export type Sketch = Int32Array;

/** As many bytes as an integer holds. */
const RUN_BYTES = 4;
const SMALLEST_SKETCH_BITS = 512;

/** Fibonacci hashing: as many of the product's top bits as a sketch of this many words needs. */
const bitOf = (run: number, words: number): number => Math.imul(run, 0x9e3779b1) >>> (Math.clz32(words) - 4);

export function sketchOf(bytes: Buffer): Sketch {
  const size = bytes.length;
  const words = 1 << (Math.round(Math.log2(size + SMALLEST_SKETCH_BITS)) - 5);
  const sketch = new Int32Array(words);
  let run = 0;
  for (let at = 0; at < size; at++) {
    run = (run << 8) | (bytes[at] ?? 0);
    const bit = bitOf(run, words);
    sketch[bit >> 5] = (sketch[bit >> 5] ?? 0) | (1 << bit);
  }
  return sketch;
}

/** None for a text of under four bytes. */
export function runsOf(text: string): number[] {
  const bytes = Buffer.from(text);
  return Array.from({ length: bytes.length - RUN_BYTES + 1 }, (_, at) => bytes.readInt32BE(at));
}

export function mayHoldAll(sketch: Sketch, runs: readonly number[]): boolean {
  for (const run of runs) {
    const bit = bitOf(run, sketch.length);
    if (((sketch[bit >> 5] ?? 0) & (1 << bit)) === 0) return false;
  }
  return true;
}
