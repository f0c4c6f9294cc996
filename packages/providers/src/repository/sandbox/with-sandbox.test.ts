import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cleanEnv, gitRepo, scratchDir } from '#testing/scratch.js';
import { checkSandbox, withSandbox } from '../../index.js';

const unsandboxed = (repo, use, options) =>
  withSandbox({ root: repo.dir, env: cleanEnv(), unsafe: true, ...options }, use);
const showing = (file) => ({ path: 'probe', content: '', command: `cat ${file} > "$REFUTE_OBSERVED"` });

it.runIf(process.platform === 'linux')('says how to get a sandbox, before any work', async () => {
  const PATH = scratchDir();
  expect(await checkSandbox({ PATH })).toEqual({
    ready: false,
    detail: expect.stringContaining('apt-get install'),
  });
  const refusing = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  writeFileSync(join(PATH, 'bwrap'), refusing, { mode: 0o755 });
  await expect(withSandbox({ env: { PATH } }, () => expect.unreachable())).rejects.toThrow(
    /--prove.*Permission denied.*apparmor_restrict_unprivileged_userns=0/,
  );
});

it('refuses a probe whose path is not a new file inside the copy', async () => {
  const repo = gitRepo({ 'src/a.js': '', '.gitignore': 'node_modules\n' });
  repo.write({ 'node_modules/lib.js': '' });
  symlinkSync(scratchDir(), join(repo.dir, 'link'));
  const paths = ['', '.', '../x', 'src/../../x', '/tmp/x', 'C:\\x', 'src', 'src/', 'src/a.js', 'src/a.js/x'];
  await unsandboxed(repo, async (sandbox) => {
    for (const path of [...paths, 'link', 'link/x', '.git/config', 'node_modules/x.js', 'a\0b']) {
      const running = sandbox.run({ path, content: '', command: 'true' }, { kind: 'change' }, {});
      await expect(running, path).rejects.toMatchObject({ code: 'input' });
    }
    await expect(sandbox.run(showing('x'), { kind: 'before' }, {})).rejects.toThrow('no code from before');
  });
});

it.each([
  ['a\nb\nc\n', { line: 2, endLine: 2, text: 'x' }, 'a\nx\nc\n'],
  ['a\nb\nc', { line: 2, endLine: 3, text: '$&' }, 'a\n$&'],
  ['\ufeffa\r\nb\r\n', { line: 1, endLine: 1, text: 'x\ny' }, '\ufeffx\r\ny\r\nb\r\n'],
  ['é == 1;\n', { line: 1, endLine: 1, column: 3, endColumn: 5, text: '===' }, 'é === 1;\n'],
])('makes a fix in %j', async (source, fix, fixed) => {
  const side = { kind: 'fix', fix: { file: 'f', ...fix } };
  const run = await unsandboxed(gitRepo({ f: source }), (sandbox) => sandbox.run(showing('f'), side, {}));
  expect(run.observed).toBe(fixed);
});

it('refuses a mount that is not there, or that holds the checkout', async () => {
  const repo = gitRepo({});
  const mounting = (path) => unsandboxed(repo, () => {}, { mounts: [join(repo.dir, path)] });
  await expect(mounting('absent')).rejects.toThrow(/--mount .*absent does not exist/);
  await expect(mounting('..')).rejects.toThrow('holds the whole repository');
});
