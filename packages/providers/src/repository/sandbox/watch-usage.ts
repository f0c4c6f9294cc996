import { readdirSync, readFileSync, readlinkSync, statfsSync } from 'node:fs';
import { withDescendants } from '../../system/process/end-process-tree.js';
import type { ProbeLimits } from './limits.js';

const INTERVAL_MS = 25;
/** A sandbox that is ending cannot be looked into for a moment. One that stays so must not run unwatched. */
const MAX_BLIND_LOOKS = 200;

function memoryOf(processFolder: string): number {
  try {
    const sizes = readFileSync(`${processFolder}/status`, 'utf8').matchAll(
      /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB/gm,
    );
    return [...sizes].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
  } catch {
    // It has just ended.
    return 0;
  }
}

function spaceUsed(place: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(place);
  // An empty file takes no block, but about a kilobyte of the kernel's.
  return (blocks - bfree) * bsize + (files - ffree) * 1024;
}

function limitPassed(root: string, writable: readonly string[], limits: ProbeLimits): string | undefined {
  const processes = readdirSync(`${root}/proc`).filter((name) => /^\d+$/.test(name));
  if (processes.length > limits.processes) return 'processes';
  const memory = processes.reduce((sum, pid) => sum + memoryOf(`${root}/proc/${pid}`), 0);
  if (memory > limits.memory) return 'memory';
  const disk = writable.reduce((sum, place) => sum + spaceUsed(root + place), 0);
  return disk > limits.disk ? 'disk' : undefined;
}

/**
 * Looks into a started sandbox until the returned function is called. The kernel's own limits would not do:
 * a probe could catch the error, and report it as what the code does.
 */
export function watchUsage(
  { pid, writable, limits }: { pid: number; writable: readonly string[]; limits: ProbeLimits },
  onLimit: (limit: string) => void,
): () => void {
  let root: string | undefined;
  let blindLooks = 0;
  const timer = setInterval(() => {
    try {
      root ??= rootInside(pid);
      const limit = limitPassed(root, writable, limits);
      if (limit) onLimit(limit);
      blindLooks = 0;
    } catch {
      if (++blindLooks > MAX_BLIND_LOOKS) onLimit('unmeasured use');
    }
  }, INTERVAL_MS);
  return () => clearInterval(timer);
}

/** The sandbox's file system, through the first process that lives in it. */
function rootInside(pid: number): string {
  const mountsOf = (each: number): string => readlinkSync(`/proc/${each}/ns/mnt`);
  const first = [...withDescendants(pid)].find((each) => mountsOf(each) !== mountsOf(process.pid));
  return `/proc/${first}/root`;
}
