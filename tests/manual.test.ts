import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { codeBlocks, quotedPieces } from '#testing/guide.js';
import { refute, repoPath } from '#testing/run-command.js';

const [quoted, commands] = codeBlocks('README.md');
const cwd = repoPath('.');

it('quotes the saved review', async () => {
  const { stdout } = await refute(['show', 'examples/shop-review.json'], { cwd });
  for (const piece of quotedPieces(quoted)) expect(stdout).toContain(piece);
});

it('opens with a command that reviews the example', async () => {
  const [program, ...args] = commands.text.split('#')[0].trim().split(' ');
  const run = await refute([...args, '--dry-run'], { cwd });
  expect([program, run.code, run.stderr]).toEqual(['./refute', 0, '']);
  expect(run.stdout).toContain('examples/shop/cart.js');
});

const pages = readdirSync(repoPath('docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const anchorsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it.each(['README.md', ...pages.map((name) => `docs/${name}`)])('%s has no broken link', (page) => {
  const from = repoPath(page);
  const links = [...readFileSync(from, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const file = path ? join(dirname(from), path) : from;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
