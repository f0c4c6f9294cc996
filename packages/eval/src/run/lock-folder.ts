import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';

const codeOf = (thrown: unknown): string | undefined => (thrown as NodeJS.ErrnoException).code;

function create(path: string): boolean {
  try {
    writeFileSync(path, `${process.pid} ${hostname()}`, { flag: 'wx' });
    return true;
  } catch (thrown) {
    if (codeOf(thrown) === 'EEXIST') return false;
    throw thrown;
  }
}

/** Whether the lock's process is gone. Of another machine's, nothing can be told. */
function isAbandoned(path: string): boolean {
  try {
    const [pid, host] = readFileSync(path, 'utf8').split(' ');
    if (host !== hostname()) return false;
    // In a container, the next run often has the killed one's number.
    if (Number(pid) === process.pid) return true;
    process.kill(Number(pid), 0);
    return false;
  } catch (thrown) {
    return codeOf(thrown) === 'ESRCH';
  }
}

function take(path: string): boolean {
  if (create(path)) return true;
  // Under a second lock, so that two runs cannot both take over from a killed one.
  const takeover = `${path}.takeover`;
  if (!isAbandoned(path) || !create(takeover)) return false;
  if (isAbandoned(path)) rmSync(path);
  const isTaken = create(path);
  rmSync(takeover);
  return isTaken;
}

/** Runs `work` as the only run on this folder. A folder made for it, and left empty, is removed. */
export async function withLock<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const path = join(dir, 'run.lock');
  let isNew: boolean;
  let isTaken: boolean;
  try {
    isNew = mkdirSync(dir, { recursive: true }) !== undefined;
    isTaken = take(path);
  } catch (thrown) {
    const reason = toRefuteError(thrown).message;
    throw new RefuteError('input', `Cannot write to ${dir}: ${reason}. Give another --out.`);
  }
  if (!isTaken) {
    throw new RefuteError(
      'input',
      `Another run is using ${dir}. Wait for it, or give another --out. If none is running, delete ${path}.`,
    );
  }
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
    if (isNew && readdirSync(dir).length === 0) rmdirSync(dir);
  }
}
