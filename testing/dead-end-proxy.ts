import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';

/** Variables that send all but loopback traffic to a proxy that forwards nothing. */
export async function deadEndProxy() {
  const attempts = [];
  const proxy = createServer((socket) => {
    socket.on('error', () => {});
    socket.once('data', (head) => {
      attempts.push(String(head).split('\r\n')[0]);
      socket.destroy();
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.close();
    expect(attempts, 'requests for another host').toEqual([]);
  });
  const url = `http://127.0.0.1:${proxy.address().port}`;
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };
}
