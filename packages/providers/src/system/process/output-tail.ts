/** The last `limit` bytes of a stream. */
export class OutputTail {
  /** Whether anything had to be dropped. */
  overflowed = false;
  private chunks: Buffer[] = [];
  private size = 0;

  constructor(private readonly limit: number) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size > this.limit) this.overflowed = true;
    // Trimming only at twice the limit keeps the copying linear.
    if (this.size > 2 * this.limit) {
      this.chunks = [this.bytes()];
      this.size = this.limit;
    }
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks).subarray(-this.limit);
  }
}
