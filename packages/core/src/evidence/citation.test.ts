import { checkCitation, memoryWorkspace, parseDiff } from '@refute/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const SOURCE =
  'function mean(list) {\r\n  if (!list.length) return 0;\r\n  i++;\r\n  return sum(list) /\r\n    list.length;\r\n}\r\n';
const workspace = memoryWorkspace({ 'mean.js': SOURCE, 'other.js': 'const limit = 10;\n' });
const changes = parseDiff(
  '--- a/mean.js\n+++ b/mean.js\n@@ -11,3 +21,3 @@\n function mean(list) {\n-  if (!list.length) return 0;\n+  log("mean", list);\n   i++;\n',
);
const cite = (quote, file = 'mean.js') => ({ file, line: 99, quote });

it.each([
  ['a line', 'if (!list.length) return 0;', 2],
  ['other white space', 'if(!list.length)\treturn 0;', 2],
  ['a part of 8 characters or more', 'sum(list)', 4],
  ['a short whole line', 'i++;', 3],
  ['two lines', 'return sum(list) / list.length;', 4],
  ['a line with the number from an excerpt', '2|   if (!list.length) return 0;', 2],
])('finds %s in the repository and corrects the line', async (_, quote, line) => {
  expect(await checkCitation(cite(quote), { workspace })).toEqual({ file: 'mean.js', line, quote });
});

it.each([
  ['an invented line', cite('if (list === null) return 0;')],
  ['a short part of a line', cite('return')],
  ['a line of another file', cite('const limit = 10;')],
  ['a missing file', cite('i++;', 'gone.js')],
  ['white space', cite('         ')],
])('rejects %s', async (_, citation) => {
  expect(await checkCitation(citation, { workspace })).toBeNull();
});

it("finds a quote in a diff, with its marker and git's prefix", async () => {
  expect(await checkCitation(cite('+  log("mean", list);', 'b/mean.js'), { changes })).toMatchObject({
    file: 'mean.js',
    line: 22,
  });
});

it('takes removed code for an objection, but not as the code after the change', async () => {
  const guard = cite('if (!list.length) return 0;');
  expect(await checkCitation(guard, { changes })).toMatchObject({ line: 12, removed: true });
  // The checkout still holds the guard.
  expect(await checkCitation(guard, { changes, workspace }, { afterChange: true })).toBeNull();
});

it('finds any line of a file where it is, whatever line is claimed', async () => {
  const files = fc.uniqueArray(fc.stringMatching(/^<[a-z]{1,12}>$/), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(files, fc.nat(), fc.nat(), async (lines, pick, claimed) => {
      const index = pick % lines.length;
      const evidence = { workspace: memoryWorkspace({ f: lines.join('\n') }) };
      const found = await checkCitation({ file: 'f', line: claimed, quote: lines[index] }, evidence);
      expect(found.line).toBe(index + 1);
    }),
  );
});

it('takes no removed code as the code after the change, by another name for its file', async () => {
  const guard = 'if (!list.length) return 0;';
  const renamed = changes.map((file) => ({
    ...file,
    path: 'average.js',
    oldPath: 'mean.js',
    status: 'renamed',
  }));
  const after = { afterChange: true };
  expect(await checkCitation(cite(guard, '/mean.js'), { changes, workspace }, after)).toBeNull();
  expect(await checkCitation(cite(guard), { changes: renamed, workspace }, after)).toBeNull();
});
