import { type ChildProcess, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/**
 * Kills a child that leads its own process group, and all that it started. Synchronous, so that it also
 * works while this process exits.
 */
export function endProcessTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid === undefined) return;
  const running = exitCode === null && signalCode === null;
  if (process.platform === 'win32') {
    if (running) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  // Agents run each command in a group of its own, which only the line of descent leads to.
  for (const leader of running ? withDescendants(pid) : [pid]) {
    try {
      process.kill(-leader, 'SIGKILL');
    } catch {
      // It leads no group, or the group is gone.
    }
  }
}

/** A process, then its children, then theirs. */
export function withDescendants(root: number): Set<number> {
  const table = processTable().map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const member of family) {
    for (const [pid, parent] of table) if (pid && parent === member) family.add(pid);
  }
  return family;
}

/** Rows of "pid parent". A minimal Linux has no `ps`. */
function processTable(): string[] {
  if (process.platform !== 'linux') {
    return (spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '').split('\n');
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return `${pid} ${/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]}`;
      } catch {
        // It has just ended.
        return [];
      }
    });
}
