import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `work` while no other test process does so under this name. Linux frees the lock if its holder dies. */
export async function withLock(name, work) {
  const lock = createServer();
  try {
    await once(lock.listen(`\0refute-tests-${name}`.slice(0, 100)), 'listening');
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
    await sleep(200);
    return withLock(name, work);
  }
  try {
    return await work();
  } finally {
    lock.close();
  }
}
