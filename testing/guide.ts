// Follows a page of the manual: runs its commands, and holds what they print against what it quotes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { marked } from 'marked';
import { expect } from 'vitest';
import { repoPath } from './run-command.js';
import { cleanEnv, scratchDir } from './scratch.js';

export const codeBlocks = (page) =>
  marked.lexer(readFileSync(repoPath(page), 'utf8')).filter(({ type }) => type === 'code');

/** The pieces of quoted output, which `…` shortens. */
export const quotedPieces = (block) =>
  block.text
    .split(/…|\n/)
    .map((piece) => piece.trim())
    .filter(Boolean);

function installedCommands() {
  const names = ['refute', 'refute-eval'];
  const launcher = (name) => `#!/bin/sh\nexec node '${repoPath(`dist/${name}.js`)}' "$@"\n`;
  const bin = scratchDir(Object.fromEntries(names.map((name) => [name, launcher(name)])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  return bin;
}

/** `varies` matches the quoted lines that only the model behind the page would print. */
export function followGuide(name, { cwd, env, path = [], varies }) {
  const blocks = codeBlocks(`docs/guides/${name}.md`);
  const shellEnv = cleanEnv({
    ...env,
    PATH: [installedCommands(), ...path, process.env.PATH].join(delimiter),
    GIT_AUTHOR_NAME: 'test',
    GIT_COMMITTER_NAME: 'test',
    EMAIL: 'test@example.com',
  });
  const shell = async (line) => {
    const child = spawn('sh', ['-c', `(${line}) 2>&1`], { cwd, env: shellEnv, stdio: ['ignore', 'pipe'] });
    const [[code], printed] = await Promise.all([once(child, 'close'), text(child.stdout)]);
    return { code, printed };
  };
  const take = (lang) => {
    expect(blocks[0]?.lang, `the next block of ${name}`).toBe(lang);
    return blocks.shift();
  };
  const expectQuoted = (printed) => {
    for (const piece of quotedPieces(take('text')).filter((each) => !varies?.test(each)))
      expect(printed.replace(/ +/g, ' ')).toContain(piece.replace(/ +/g, ' '));
  };
  return {
    shell,
    take,
    expectQuoted,
    /** Runs the next block, a line at a time, and expects these exit codes and the output quoted after it. */
    async run(codes, { isQuoted = true } = {}) {
      const results = [];
      for (const line of take('sh').text.split('\n')) results.push(await shell(line));
      const printed = results.map((result) => result.printed).join('');
      expect(
        results.map(({ code }) => code),
        printed,
      ).toEqual(codes);
      if (isQuoted) expectQuoted(printed);
      return printed;
    },
    expectEnd: () => expect(blocks).toEqual([]),
  };
}
