import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hunkLines, parseDiff, planDiff } from '../index.js';

function fileDiff(path, rows = ['-old', '+new']) {
  const span = (other) => rows.filter((row) => row[0] !== other).length;
  return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -7,${span('+')} +9,${span('-')} @@ f()\n${rows.join('\n')}\n`;
}
const changedLines = (files) =>
  files.flatMap((file) => file.hunks.flatMap(hunkLines)).filter((line) => line.kind !== 'context');

describe('planDiff', { timeout: 60_000 }, () => {
  it.each([
    ['web/package-lock.json', 'lockfile'],
    ['go.sum', 'lockfile'],
    ['public/app.min.js', 'minified'],
    ['vendor/x/y.go', 'vendored'],
    ['web/node_modules/x/index.js', 'vendored'],
    ['api/user.pb.go', 'generated'],
    ['dist/index.js', 'generated'],
  ])('omits %s as %s', (path, reason) => {
    expect(planDiff(fileDiff(path))).toEqual({
      targets: [],
      omitted: [{ path, added: 1, removed: 1, reason }],
    });
  });

  it.each([
    'src/vendor/invoice.ts',
    'build/release.sh',
    'src/dist/normal.js',
    'src/lock.ts',
    'db.lock',
    'gen/ids.go',
    'admin.js',
  ])('reviews %s, whatever it says of itself', (path) => {
    expect(planDiff(fileDiff(path, ['+// @generated DO NOT EDIT'])).omitted).toEqual([]);
  });

  it('reviews renames, modes and deletions, and a move into vendor/', () => {
    const diff =
      'diff --git a/auth.go b/vendor/auth.go\nrename from auth.go\nrename to vendor/auth.go\n' +
      'diff --git a/run b/run\nold mode 100644\nnew mode 100755\n' +
      'diff --git a/gone b/gone\ndeleted file mode 100644\n';
    expect(planDiff(diff)).toMatchObject({
      targets: [{ text: diff, title: 'vendor/auth.go and 2 more files' }],
      omitted: [],
    });
  });

  it('tells each part, briefly, what it does not see', () => {
    const diff = Array.from({ length: 500 }, (_, index) => fileDiff(`f${index}`)).join('');
    const exclude = (path) => (path === 'f0' ? 'ignored' : undefined);
    const { targets, omitted } = planDiff(diff, { maxBytes: 100, maxParts: 2, exclude });
    expect(targets.map((target) => target.title)).toEqual(['f1 (part 1 of 2)', 'f2 (part 2 of 2)']);
    expect(targets[0].unseen).toMatch(
      /^f2 \(\+1 -1, in another part\)\nf0 .*ignored.*\nf3 .*size[\s\S]*\nand 479 more files$/,
    );
    expect(omitted).toHaveLength(498);
  });

  it('does not let a huge file crowd out a small one', () => {
    const { targets, omitted } = planDiff(fileDiff('huge', Array(5000).fill('+line')) + fileDiff('small'), {
      maxBytes: 1000,
    });
    expect(targets[0].files[0].path).toBe('small');
    expect(omitted).toMatchObject([{ path: 'huge', reason: 'size' }]);
  });

  it('cuts a huge line between characters, and clips huge context', () => {
    const line = 'é😀x'.repeat(1000);
    const { targets, omitted } = planDiff(fileDiff('a.json', [` ${'c'.repeat(1e6)}`, `+${line}`]), {
      maxBytes: 2000,
    });
    const fragments = changedLines(targets.flatMap((target) => parseDiff(target.text)));
    expect(omitted).toEqual([]);
    expect(fragments.map((fragment) => fragment.text).join('')).toBe(line);
    expect(fragments.every((fragment) => fragment.line === 10 && fragment.text.isWellFormed())).toBe(true);
  });

  const rowsOf = (maxLength) =>
    fc
      .array(
        fc.tuple(
          fc.constantFrom(' ', '+', '-'),
          fc.string({ unit: fc.constantFrom('a', 'é', '😀', '-', ' '), maxLength, size: 'max' }),
        ),
        { maxLength: 40, size: 'max' },
      )
      .map((rows) => [...rows.map((row) => row.join('')), '+end']);

  it('puts each file in a part or in omitted, with counts that add up', () => {
    const files = fc.dictionary(fc.constantFrom('a', 'b', 'c d', 'yarn.lock', 'vendor/e'), rowsOf(150), {
      minKeys: 1,
    });
    fc.assert(
      fc.property(
        files,
        fc.integer({ min: 1, max: 4000 }),
        fc.integer({ min: 1, max: 12 }),
        (tree, maxBytes, maxParts) => {
          const parsed = parseDiff(
            Object.entries(tree)
              .map(([path, rows]) => fileDiff(path, rows))
              .join(''),
          );
          const { targets, omitted } = planDiff(parsed, { maxBytes, maxParts });
          const planned = [...targets.flatMap((target) => target.files), ...omitted];
          for (const { path, added, removed } of parsed) {
            const sum = (field) =>
              planned.reduce((lines, file) => lines + (file.path === path ? file[field] : 0), 0);
            expect([sum('added'), sum('removed')]).toEqual([added, removed]);
          }
          expect(targets.length).toBeLessThanOrEqual(maxParts);
          for (const { text, changes } of targets) {
            expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
            expect(changedLines(parseDiff(text))).toEqual(changedLines(changes));
          }
        },
      ),
    );
  });

  it('keeps every changed line, at its number, when it splits a file', () => {
    fc.assert(
      fc.property(rowsOf(10), fc.integer({ min: 120, max: 400 }), (rows, maxBytes) => {
        const diff = fileDiff('a', rows);
        const { targets } = planDiff(diff, { maxBytes, maxParts: Number.POSITIVE_INFINITY });
        const seen = changedLines(targets.flatMap((target) => parseDiff(target.text)));
        const sorted = (lines) => lines.map((line) => JSON.stringify(line)).sort();
        expect(sorted(seen)).toEqual(sorted(changedLines(parseDiff(diff))));
      }),
    );
  });
});
