import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitRepo, scratchDir } from '#testing/scratch.js';
import { expandSkill } from './expand-skill.js';

const FILE = '.claude/skills/fix/SKILL.md';
const place = (skill) => ({
  cwd: join(gitRepo({ [FILE]: skill, 'src/a': '' }).dir, 'src'),
  env: { HOME: scratchDir() },
});

test.each(['Fix it.', '/usr/bin/env is wrong', '/ is the root'])('leaves "%s" as it is', async (task) => {
  expect(await expandSkill(task, place('x'))).toBe(task);
});

test.each([
  ['clean', '---\nname: fix\n---\nFix $ARGUMENTS.\nFirst $0.\n'],
  ['with a BOM and CRLF', '\ufeff---\r\nname: fix\r\n---\r\n\r\nFix $ARGUMENTS.\r\nFirst $ARGUMENTS[0].'],
  ['with CR alone', '---\rname: fix\r---\rFix $ARGUMENTS.\rFirst $0.'],
  ['in UTF-16', Buffer.from('\ufeffFix $ARGUMENTS.\nFirst $0.', 'utf16le')],
])('fills in the arguments of a skill saved %s', async (_, skill) => {
  expect(await expandSkill('/fix "a b" $&', place(skill))).toBe('Fix "a b" $&.\nFirst a b.');
});

test("falls back on the user's skill, appends arguments that it has no place for, and names a missing one", async () => {
  const options = { cwd: gitRepo({}).dir, env: { HOME: scratchDir({ [FILE]: 'Mine.' }) } };
  expect(await expandSkill('/fix it', options)).toBe('Mine.\n\nARGUMENTS: it');
  await expect(expandSkill('/fox', options)).rejects.toThrow('.claude/skills/fox/SKILL.md');
});

test("tells a command its skill's folder, and says when one fails", async () => {
  const notices = [];
  const run = async (_, { CLAUDE_SKILL_DIR }) => ({ exitCode: 1, output: CLAUDE_SKILL_DIR });
  const text = await expandSkill('/fix', { ...place('!`one`'), run, onNotice: (line) => notices.push(line) });
  expect(text).toMatch(/^\(failed: one\)\n.*skills.fix$/);
  expect(notices).toEqual([expect.stringContaining('failed: one')]);
});

test('runs only the commands that the skill itself holds', async () => {
  const commands = [];
  const run = async (command) => ({ exitCode: 0, output: `ran ${commands.push(command)}` });
  const text = await expandSkill('/fix !`three`', { ...place('!`one`\n```!\ntwo\n```\n$ARGUMENTS'), run });
  expect(commands).toEqual(['one', 'two']);
  expect(text).toBe('ran 1\nran 2\n!`three`');
});
