import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '#testing/scratch.js';
import { parseTable, readFindings, readText } from '../../index.js';

const saved = (content, name = 'input') => join(scratchDir({ [name]: content }), name);
const titles = async (content, name) =>
  (await readFindings(saved(content, name))).findings.map((finding) => finding.title);

describe('readText', () => {
  it.each([
    ['UTF-8 with a mark', Buffer.from('\ufeffcafé')],
    ['UTF-16', Buffer.from('\ufeffcafé', 'utf16le')],
    ['big-endian UTF-16', Buffer.from('\ufeffcafé', 'utf16le').swap16()],
  ])('decodes %s', async (_, bytes) => expect(await readText(saved(bytes))).toBe('café'));

  it('refuses another encoding, and names the cause', async () => {
    await expect(readText(saved(Buffer.from('café!', 'latin1')))).rejects.toThrow('is not valid UTF-8');
    await expect(readText(saved(Buffer.from([0xff, 0xfe, 0x61])))).rejects.toThrow('is not valid UTF-16LE');
  });

  it('names what is wrong with a source', async () => {
    const huge = saved('');
    truncateSync(huge, 2 ** 26 + 1);
    await expect(readText(huge)).rejects.toThrow(/64 MiB/);
    await expect(readText('/dev/zero')).rejects.toThrow(/64 MiB/);
    await expect(readText(`${huge}.gone`)).rejects.toThrow(/input\.gone" does not exist/);
    await expect(readText(scratchDir())).rejects.toThrow(/is a folder/);
  });
});

describe('readFindings', () => {
  it.each([
    'file,line,message\na.ts,3,"Slow, and wrong"\n',
    '\ufeffsep=;\r\nFile;Line;Message\r\n;;\r\na.ts;3;Slow, and wrong\r\n',
    'Review, March;;\n;;\nFILE PATH;Line No.;Issue\na.ts;3,0;Slow, and wrong;\n',
    'Findings\n\nlocation\towner\tdescription\na.ts:3\tme\tSlow, and wrong',
    '```csv\nfile,line,title\r\n,,\na.ts,3,"Slow, and wrong"\r\n```\n',
    'path|line|title\ra.ts|3|Slow, and wrong\r',
    '# exported today\nfile,line,title,details\na.ts,3,"Slow, and wrong","one\ntwo"\n',
    'File | Line | Issue\n--- | --- | ---\na.ts | 3 | Slow, and wrong\n',
  ])('reads the table %j', async (text) => {
    const { findings } = await readFindings(saved(text));
    expect(findings).toMatchObject([{ title: 'Slow, and wrong', location: { file: 'a.ts', line: 3 } }]);
  });

  it.each([
    [['Red, green, blue are colours', 'One, two, three are numbers']],
    [['The form checks id, title, description, and file.', 'Title, file, line are all escaped.']],
    [['Summary, in short, is hard', 'Text; code; both']],
  ])('keeps %j a claim a line', async (lines) => {
    expect(await titles(lines.join('\n'))).toEqual(lines);
    expect(await titles(lines.join('\n'), 'claims.csv')).toEqual(lines);
  });

  it('reads one column, with or without its header', async () => {
    expect(await titles('Claim\n"A, b"\nC, d\n')).toEqual(['A, b', 'C, d']);
    expect(await titles('"A, b"\nC\n', 'claims.csv')).toEqual(['A, b', 'C']);
    expect(await titles('# Summary\n- A\n')).toEqual(['A']);
  });

  it.each([
    ['a,b\n1,2\n', /no column of findings/],
    ['file,title\na.ts,Slow, and wrong\n', /Finding 1 has more cells/],
    ['file,title\na.ts,"Slow\nb.ts,Wrong\n', /Row 2 .* quote/],
    ['file,title\na.ts,\n', /Finding 1 has no text/],
  ])('refuses %j', async (text, message) => {
    await expect(readFindings(saved(text, 'findings.csv'))).rejects.toThrow(message);
  });

  it("leaves out a spreadsheet's total", async () => {
    expect(await titles('file,title,count\na.ts,Total is wrong,1\nTotal,,1\n')).toEqual(['Total is wrong']);
  });

  it('reads Checkstyle XML, and refuses what is broken or failed', async () => {
    const xml = (inner) => `<checkstyle><file name="a.ts">${inner}</file><file name="b.ts"/></checkstyle>`;
    const error = '<error line="3" severity="info" message="a &lt; b" source="R"/>';
    expect(await readFindings(saved(`\n<?xml version="1.0"?>\r\n${xml(error)}`))).toMatchObject({
      format: 'checkstyle',
      findings: [{ title: 'a < b', location: { file: 'a.ts', line: 3 }, severity: 'info', rule: 'R' }],
    });
    expect(await titles(xml(''))).toEqual([]);
    await expect(titles(xml(error).slice(0, -5))).rejects.toThrow(/broken XML/);
    await expect(titles(xml('<exception>x</exception>'))).rejects.toThrow(/did not finish/);
    await expect(titles(`<!DOCTYPE c [<!ENTITY e "x">]>${xml('&e;')}`)).rejects.toThrow(/XML/);
  });

  it('refuses too many rows or cells', async () => {
    await expect(titles(`file,title\n${'a,b\n'.repeat(10_001)}`)).rejects.toThrow(/10,000 findings/);
    await expect(titles(`file,title\n${','.repeat(10_000_001)}`)).rejects.toThrow(/10 million cells/);
  });
});

describe('parseTable', () => {
  it.each([
    'id,text\n1,"a, b, c"\n',
    'Items, 2026\n\nid;text\n;\n1;a, b, c\n',
    'Items\t\r\nid\ttext\r\n1\ta, b, c',
  ])('reads %j from its header on', async (text) => {
    expect((await parseTable(text)).map(({ cells }) => cells)).toEqual([
      ['id', 'text'],
      ['1', 'a, b, c'],
    ]);
  });
});
