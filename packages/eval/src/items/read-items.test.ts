import { describe, expect, it } from 'vitest';
import { toJsonl } from '#testing/eval-run.js';
import { scratchDir } from '#testing/scratch.js';
import { readVotes } from '../votes/read-votes.js';
import { readItems } from './read-items.js';

const saved = (name, content) => `${scratchDir({ [name]: content })}/${name}`;

describe('items', () => {
  const ITEMS = [
    { id: '1', label: 'sound', hard: true, claim: 'Two, "the even one", is prime.' },
    { id: '2', label: 'flawed', hard: false, claim: 'Café has five letters.' },
  ];
  const CSV =
    'id,label,hard,claim\n1,sound,true,"Two, ""the even one"", is prime."\n2,flawed,false,Café has five letters.\n';
  const FIRST = '{"id":"a","label":"sound","claim":"A claim."}\n';

  it.each([
    ['a.jsonl', toJsonl(ITEMS)],
    ['a.txt', `\ufeff\r\n${toJsonl(ITEMS).replaceAll('\n', '\r\n\r\n')}`],
    ['a.jsonl', toJsonl(ITEMS.map((item) => ({ ...item, diff: null, split: null })))],
    ['a.csv', CSV],
    ['a.csv', CSV.replace(',Café', ', Café')],
    ['a.csv', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
    [
      'a.csv',
      'Our claims;;;\r\n;;;\r\n Label ;ID;Claim;Hard\r\nSound;1;"Two, ""the even one"", is prime.";TRUE\r\n\r\nFLAWED ;2;Café has five letters.;no\r\n',
    ],
  ])('read alike from %s (%#)', async (name, content) => {
    expect(await readItems(saved(name, content))).toEqual(ITEMS);
  });

  it.each([
    ['a.jsonl', `${FIRST}\n{"id":`, /line 3: this is not a whole JSON object/],
    ['a.jsonl', FIRST + FIRST, /line 2: the id "a" is repeated from line 1/],
    ['a.jsonl', `${FIRST}{"id":"b","label":true,"claim":"x"}`, /line 2: label: unknown label true/],
    ['a.jsonl', `${FIRST}{"label":"sound","claim":"x"}`, /line 2: id: give each entry an id/],
    ['a.jsonl', `${FIRST}{"id":"b","label":"sound"}`, /line 2: give exactly one of/],
    ['a.jsonl', `${FIRST}{"id":"b","label":"sound","claim":" "}`, /line 2: .*empty/],
    ['a.jsonl', `${FIRST}{"id":"b","label":"sound","diff":"prose"}`, /line 2: .*diff/],
    ['a.jsonl', '\n', /holds no items/],
    ['a.csv', 'Title\n\nid,label,claim\n1,sound,x\n\n2,true,y\n', /row 6: label: unknown label "true"/],
    ['a.csv', 'id,label,claim\n1,sound,x\n2,sound,y\n3,sound,a, b\n', /row 4: it has more cells/],
    ['a.csv', 'name,text\n1,x\n', /columns id, label/],
  ])('are refused, with the place: %s %j', async (name, content, message) => {
    await expect(readItems(saved(name, content))).rejects.toThrow(message);
  });

  it('name the shipped sets when there is no such file', async () => {
    await expect(readItems('clams')).rejects.toThrow(/neither a file nor one of claims/);
  });
});

describe('recorded votes', () => {
  const a = { voter: 'a', refuted: true, confidence: 0.8 };
  const b = { voter: 'b', refuted: null };
  const read = (votes) =>
    readVotes(
      saved(
        'v.jsonl',
        toJsonl([
          { id: 1, label: 'sound', votes: [a, b] },
          { id: 2, label: 'Flawed', votes },
        ]),
      ),
    );

  it('may list their voters in any order', async () => {
    expect((await read([b, a]))[1]).toMatchObject({
      id: '2',
      label: 'flawed',
      votes: [
        { lens: 'b', status: 'error' },
        { lens: 'a', status: 'refuted', confidence: 0.8 },
      ],
    });
  });

  it.each([
    [undefined, /line 2: votes: give a list/],
    [[a], /line 2: list the voter "b" once/],
    [[a, b, b], /line 2: list the voter "b" once/],
    [[a, b, { ...b, voter: 'c' }, { ...b, voter: 'c' }], /line 2: list the voter "c" once/],
    [[{ ...a, refuted: 'no' }, b], /line 2: votes.0.refuted: write true, false or null/],
    [[{ ...a, confidence: 80 }, b], /line 2: votes.0.confidence: write a number from 0 to 1/],
  ])('are refused, with the line: %j', async (votes, message) => {
    await expect(read(votes)).rejects.toThrow(message);
  });
});
