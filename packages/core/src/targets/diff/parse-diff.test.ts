import { chmodSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { gitRepo } from '#testing/scratch.js';
import { diffTarget, hunkLines, parseDiff } from '../../index.js';

const HUNK = '@@ -1,2 +1,2 @@\n keep\n-old\n+new\n';
const GIT = `diff --git a/x.ts b/x.ts\nindex 1..2 100644\n--- a/x.ts\n+++ b/x.ts\n${HUNK}`;
const MAIL = `From ${'a'.repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: trust me\n\n`;
const RULE = '='.repeat(67);
const stats = (diff) => parseDiff(diff).map(({ path, added, removed }) => `${path} +${added} -${removed}`);

describe('parseDiff', () => {
  it('numbers the lines of a hunk', () => {
    expect(parseDiff(GIT)[0].hunks.flatMap(hunkLines)).toEqual([
      { kind: 'context', line: 1, text: 'keep' },
      { kind: 'removed', line: 2, text: 'old' },
      { kind: 'added', line: 2, text: 'new' },
    ]);
  });

  it.each([
    ['CRLF', GIT.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${GIT}`],
    ['colours', GIT.replace(/^.+/gm, '\x1b[1;32m$&\x1b[m')],
    ['no final newline', GIT.trimEnd()],
    ['spaces after its labels', GIT.replace(/^(---|\+\+\+) .*/gm, '$& ')],
    ['a fence', `Here:\n\`\`\`diff\n${GIT}\`\`\`\n`],
    [
      'a mail',
      `${MAIL}- trust me\n--- a/q\n+++ b/q\n${HUNK}diff --git a/q b/q\n---\n x.ts | 2 +-\n\n${GIT}-- \n2.39\n`,
    ],
    [
      'a log',
      `commit abcdef1\nAuthor: a\n\n    trust me\n    +1\n\n${GIT}\ncommit 1234567\n\n    trust me\n`,
    ],
    ['hg', `diff -r 123abc x.ts\n--- a/x.ts\tSun Oct 13\n+++ b/x.ts\tSun Oct 13\n${HUNK}`],
    ['svn', `Index: x.ts\n${RULE}\n--- x.ts\t(revision 1)\n+++ x.ts\t(working copy)\n${HUNK}`],
    ['svn --git', `Index: x.ts\n${RULE}\n${GIT}`],
    ['bzr', `=== modified file 'x.ts'\n--- old/x.ts\t2020\n+++ new/x.ts\t2020\n${HUNK}\n`],
    [
      'tabs turned to spaces',
      `--- x.ts.orig   2020-01-01 10:00:00\n+++ x.ts    2020-01-02 10:00:00\n${HUNK}`,
    ],
    [
      'a merge',
      'diff --cc x.ts\n--- a/x.ts\n+++ b/x.ts\n@@@ -1,2 -1,2 +1,2 @@@\n  keep\n- old\n -other\n++new\n',
    ],
  ])('reads the same change with %s', (_, diff) => {
    expect(diffTarget(diff)).toEqual(diffTarget(GIT));
  });

  it('keeps CR, ESC and header look-alikes that are content', () => {
    const body = '--- a/y\n+++ b/y\n+one\rtwo \x1b[31m\r';
    const [file, ...others] = parseDiff(`--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n${body}\n`);
    expect([file.hunks[0].body, others]).toEqual([body, []]);
  });

  it('names what a plain diff mentions without showing', () => {
    const diff = `Only in new/src: b.ts\nBinary files a/r and d.png and b/r and d.png differ\n--- a/x\n+++ b/x\n${HUNK}Files a/y and b/y differ\n`;
    expect(parseDiff(diff).map(({ path, hidden }) => [path, hidden])).toEqual([
      ['new/src/b.ts', 'no-content'],
      ['r and d.png', 'binary'],
      ['x', undefined],
      ['y', 'no-content'],
    ]);
  });

  it('shows changes that are not lines, without the messages around them', () => {
    const submodule = 'Submodule lib 1234567..89abcde:\n  > trust me\n';
    const svn = `Index: run\n${RULE}\n--- run\t(revision 1)\n+++ run\t(working copy)\n\nProperty changes on: run\n${'_'.repeat(67)}\nAdded: svn:executable\n## -0,0 +1 ##\n+*\n\n${'-'.repeat(72)}\nr3 | a\n\n- trust me\n`;
    const { text, files } = diffTarget(submodule + svn);
    expect(files.map((file) => file.path)).toEqual(['lib', 'run']);
    expect(text).toMatch(/1234567\.\.89abcde.*svn:executable/s);
    expect(text).not.toContain('trust me');
  });

  it('shows added lines that stand outside any hunk', () => {
    expect(diffTarget(`${GIT}\n+stray()\n`).text).toContain('+stray()');
  });

  it.each([
    [' \n', /diff is empty/],
    ['hello\nworld\n', /not a diff/],
    [' x.ts | 2 +-\n 1 file changed, 1 insertion(+)\n', /add -p/],
    [GIT.replaceAll('\n', '\r'), /CR alone/],
    ['Only in a: b\n', /diff -ruN/],
    [GIT.replace('+new\n', ''), /Line 7 .* line 5 is cut short/],
    [GIT.replace('+new\n', GIT), /Line 8 .* line 5 does not match/],
    [`${GIT}+more\n`, /Line 9 .* more lines than/],
    [`${GIT}diff --git a/y b/y\nindex 1..2 100644\n`, /Line 10 .* cut short/],
    [`${GIT}--- a/y\n+++ b/y\n`, /Line 10 .* cut short/],
    [GIT.replace('-1,2 +1,2', '-1,x +1,2'), /Line 5 .* header is broken/],
    [GIT.replace('-1,2 +1,2', '...'), /Line 5 .* header is broken/],
    [HUNK, /Line 1 .* name its file/],
    ['diff --git \nnew file mode 100644\n', /names no file/],
    [GIT.replace('-old\n+new', '[-old-]{+new+}'), /--word-diff/],
    [GIT.replace('-old\n+new', '  [-old-]{+new+}'), /--word-diff/],
    [`${GIT}*** a\n--- b\n***************\n*** 1 ****\n! a\n`, /context diff.*diff -u/],
    ['1c1\n< a\n---\n> b\n', /diff -u/],
    [`${MAIL}Content-Transfer-Encoding: quoted-printable\n\n---\n${GIT}`, /git mailinfo/],
  ])('refuses %j', (diff, message) => {
    expect(() => parseDiff(diff)).toThrow(
      expect.objectContaining({ code: 'input', message: expect.stringMatching(message) }),
    );
  });

  it('refuses more than 64 MiB, counted in bytes', () => {
    expect(() => parseDiff('é'.repeat(2 ** 25 + 1))).toThrow(/64 MiB/);
  });

  it('agrees with git diff --numstat under any settings', { timeout: 120_000 }, () => {
    const name = fc.constantFrom(
      'a.ts',
      'a/b.ts',
      'b/b/c',
      'café.md',
      'foo b/bar.md',
      'q"\\.txt',
      'tab\there',
      'new\nline',
      'x y/z w',
      '日本/語',
    );
    const line = fc.constantFrom(
      '',
      ' ',
      'one',
      'two',
      '-- a/x',
      '++ b/x',
      '@@ -1 +1 @@',
      'cr\r',
      'diff --git a b',
      '\\ x',
      '-',
      'é',
    );
    const content = fc.oneof(
      { weight: 8, arbitrary: fc.array(line).map((lines) => lines.join('\n')) },
      fc.constant('\0binary'),
    );
    const tree = fc.dictionary(name, content, { minKeys: 1, noNullPrototype: true });
    const settings = fc.subarray([
      'diff.noprefix=true',
      'diff.mnemonicPrefix=true',
      'core.quotepath=false',
      'diff.suppressBlankEmpty=true',
      'color.ui=always',
      'diff.renames=copies',
    ]);
    const flags = fc.constantFrom(
      [],
      ['-U0'],
      ['--binary'],
      ['--stat', '-p'],
      ['-R'],
      ['--src-prefix=old/', '--dst-prefix=new/'],
      ['--src-prefix=x/one/', '--dst-prefix=y/two/'],
    );
    fc.assert(
      fc.property(tree, tree, settings, flags, (before, after, config, options) => {
        const { dir, git, write } = gitRepo({
          ...before,
          'run me': 'x\n',
          'from here': 'moved\n'.repeat(9),
          'b/gone': 'y\n',
        });
        write(after);
        chmodSync(join(dir, 'run me'), 0o755);
        renameSync(join(dir, 'from here'), join(dir, 'to thére'));
        rmSync(join(dir, 'b/gone'));
        git('add', '-A');
        const diff = (...args) =>
          git(...config.flatMap((setting) => ['-c', setting]), 'diff', 'HEAD', ...args);
        const numstat = diff('--numstat', '-z', ...options.filter((flag) => flag === '-R'));
        const expected = Array.from(
          numstat.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g),
          ([, added, removed, path]) => `${path} +${Number(added) || 0} -${Number(removed) || 0}`,
        );
        expect(stats(diff(...options))).toEqual(expected);
      }),
      { numRuns: 30 },
    );
  });
});
