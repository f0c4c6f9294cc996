import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { repoPath } from '#testing/run-command.js';
import { cleanEnv, gitRepo } from '#testing/scratch.js';

const REFUTE = `refute() { "${process.execPath}" "${repoPath('dist/refute.js')}" "$@" $EXTRA; }`;

test.each([
  ['review', ['diff', 'diff']],
  ['refute', ['claim', 'diff']],
  ['verify', ['finding']],
  ['spar', ['finding']],
  ['adversarialize', ['claim']],
])('the commands and flags in the %s skill are ones that refute takes', async (name, kinds) => {
  const skill = readFileSync(repoPath(`plugin/skills/${name}/SKILL.md`), 'utf8');
  const repo = gitRepo({ 'src/app.js': 'old();\n' });
  repo.write({ 'src/app.js': 'changed();\n' });
  const run = async (line, EXTRA) =>
    (
      await promisify(execFile)('sh', ['-c', `${REFUTE}\n${line}`], {
        cwd: repo.dir,
        env: cleanEnv({ EXTRA }),
      })
    ).stdout;

  const read = [];
  for (const [, block] of skill.matchAll(/^```sh\n(.*?)^```/gms))
    read.push(JSON.parse(await run(block, '--dry-run --json')).results[0].target.kind);
  expect(read).toEqual(kinds);

  const help = await run(name === 'refute' ? name : `refute ${name}`, '--help');
  for (const [flag] of skill.matchAll(/(?<=[` ])--?[a-z][a-z-]*/g))
    expect(help).toMatch(new RegExp(` ${flag}[ ,]`));
});
