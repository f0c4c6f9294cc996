import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { hangingFamily, isRunning } from '#testing/fake-agents.js';
import { repoPath, runNode } from '#testing/run-command.js';
import { cleanEnv, scratchDir } from '#testing/scratch.js';
import { OutputTail } from './output-tail.js';
import { runProcess } from './run-process.js';

const node = (code, options = {}) =>
  runProcess(process.execPath, ['-e', code], { cwd: scratchDir(), env: cleanEnv(), ...options });
const soon = (check) => vi.waitFor(check, { timeout: 30_000 });
const allEnded = (pids) => soon(() => expect(pids.filter(isRunning)).toEqual([]));

it('closes standard input, and returns the output with the exit code', async () => {
  const code = `console.log(fs.readFileSync(0).length); console.error('oops'); process.exitCode = 3`;
  const result = await node(code, { input: 'é'.repeat(100_000) });
  expect([result.code, String(result.stdout), result.stderr]).toEqual([3, '200000\n', 'oops\n']);
  expect(String((await node(code)).stdout)).toBe('0\n');
});

it('bears a program that ends without reading its input', async () => {
  expect((await node('', { input: 'x'.repeat(5_000_000) })).code).toBe(0);
});

it('tells a missing program from a missing folder and from one that cannot run', async () => {
  const cwd = scratchDir({ plain: '' });
  await expect(runProcess('no-such-program', [], { cwd, env: cleanEnv() })).rejects.toThrow('not installed');
  await expect(runProcess(join(cwd, 'plain'), [], { cwd, env: {} })).rejects.toThrow('EACCES');
  await expect(node('', { cwd: join(cwd, 'absent') })).rejects.toThrow('does not exist');
});

it('ends a program that writes too much, or keeps the end of what it wrote', async () => {
  const endless = `setInterval(() => console.log('x'.repeat(1000)))`;
  await expect(node(endless, { maxOutputBytes: 5000 })).rejects.toThrow('more than 5,000 bytes');
  const { stdout } = await node(`console.log('x'.repeat(1e6) + 'end')`, {
    maxOutputBytes: 5,
    overflow: 'keep-end',
  });
  expect(String(stdout)).toBe('xend\n');
});

it('keeps the same tail however the output is split', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.integer({ min: 1, max: 30 }), (chunks, limit) => {
      const tail = new OutputTail(limit);
      for (const chunk of chunks) tail.add(Buffer.from(chunk));
      expect(String(tail.bytes())).toBe(chunks.join('').slice(-limit));
      expect(tail.overflowed).toBe(chunks.join('').length > limit);
    }),
  );
});

it('ends the program and its children on abort', async () => {
  const family = hangingFamily();
  const stop = new AbortController();
  const running = node(family.code, { signal: stop.signal });
  const pids = await soon(family.pids);
  expect(pids.filter(isRunning)).toHaveLength(3);
  stop.abort();
  await expect(running).rejects.toMatchObject({ code: 'aborted' });
  await allEnded(pids);
});

it('ends what a shell line left in the background', async () => {
  const { stdout } = await runProcess('sleep 120 & echo $!', [], {
    cwd: scratchDir(),
    env: cleanEnv(),
    shell: true,
  });
  expect(String(stdout)).toMatch(/^\d+\n$/);
  await allEnded([Number(stdout)]);
});

it.each(['SIGINT', 'SIGTERM'])('leaves no process and no scratch folder after %s', async (signal) => {
  const family = hangingFamily();
  const [outfile, TMPDIR] = [join(scratchDir(), 'parent.cjs'), scratchDir()];
  const contents = `
    import { runProcess } from './run-process.js';
    import { withScratchDir } from './with-scratch-dir.js';
    withScratchDir((cwd) => runProcess(process.execPath, ['-e', ${JSON.stringify(family.code)}], { cwd, env: {} }));`;
  await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    alias: { '@refute/core': repoPath('packages/core/src/index.ts') },
    bundle: true,
    platform: 'node',
    outfile,
  });
  const parent = runNode(outfile, [], { env: { TMPDIR } });
  const pids = await soon(family.pids);
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  parent.child.kill(signal);
  await parent;
  await allEnded(pids);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
