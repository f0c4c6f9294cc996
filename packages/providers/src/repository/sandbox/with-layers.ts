import { spawnSync } from 'node:child_process';
import { accessSync, constants, statfsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { freemem, tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../../system/files/remove-folder.js';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import { NoRoomError } from '../git/write-tree.js';

/** Linux keeps this folder in memory, where files are made and deleted several times faster than on a disk. */
const MEMORY = '/dev/shm';
const MAX_BYTES_IN_MEMORY = 512 * 2 ** 20;

/** Fills an empty folder, or rejects with a `NoRoomError`. */
export type WriteLayer = (dir: string, room?: number) => Promise<void>;

/** Makes the folders of a sandbox. A probe can see their names, which must not tell the side. */
export interface Layers {
  scratch: string;
  newFolder(): Promise<string>;
  writeLayer(write: WriteLayer): Promise<string>;
  /** In memory, if it fits there. */
  writeLargeLayer(write: WriteLayer): Promise<string>;
}

/** A quarter of what is free at most. None for a user who chose another temporary folder. */
function roomInMemory(): number {
  if (tmpdir() !== '/tmp') return 0;
  try {
    accessSync(MEMORY, constants.W_OK);
    const { bavail, bsize } = statfsSync(MEMORY);
    return Math.min(
      MAX_BYTES_IN_MEMORY,
      (bavail * bsize) / 4,
      (process.availableMemory?.() ?? freemem()) / 4,
    );
  } catch {
    return 0;
  }
}

async function writeIn(parent: string, write: WriteLayer, room?: number): Promise<string> {
  const dir = await mkdtemp(join(parent, 'files-'));
  try {
    await write(dir, room);
    return dir;
  } catch (error) {
    removeFolder(dir);
    throw error;
  }
}

/** Runs `use`, then deletes all its folders, even when this process is ended. */
export function withLayers<T>(use: (layers: Layers) => Promise<T>): Promise<T> {
  return withScratchDir((scratch) => {
    const writeLayer = (write: WriteLayer): Promise<string> => writeIn(scratch, write);
    const onDisk = { scratch, newFolder: () => writeLayer(async () => {}), writeLayer };
    const room = roomInMemory();
    if (room === 0) return use({ ...onDisk, writeLargeLayer: writeLayer });
    return withScratchDir(async (memory) => {
      const writeLargeLayer = (write: WriteLayer): Promise<string> =>
        writeIn(memory, write, room).catch((error) => {
          if (!(error instanceof NoRoomError)) throw error;
          return writeLayer(write);
        });
      const result = await use({ ...onDisk, writeLargeLayer });
      // Twice as fast as Node at it. Whatever is left goes with the scratch folder.
      spawnSync('/bin/rm', ['-rf', memory], { stdio: 'ignore' });
      return result;
    }, MEMORY);
  });
}
