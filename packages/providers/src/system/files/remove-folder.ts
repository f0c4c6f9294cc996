import { chmodSync, readdirSync, rmSync } from 'node:fs';

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** Deletes a folder, even one with read-only folders in it, as Go's module cache has. */
export function removeFolder(dir: string): void {
  try {
    rmSync(dir, REMOVAL);
  } catch {
    makeWritable(Buffer.from(dir));
    rmSync(dir, REMOVAL);
  }
}

function makeWritable(dir: Buffer): void {
  chmodSync(dir, 0o700);
  for (const entry of readdirSync(dir, { withFileTypes: true, encoding: 'latin1' })) {
    if (entry.isDirectory()) makeWritable(Buffer.concat([dir, Buffer.from(`/${entry.name}`, 'latin1')]));
  }
}
