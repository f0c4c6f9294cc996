import { generateKeyPairSync } from 'node:crypto';
import { MASK, maskSecrets, withMasking } from '@refute/providers';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

const mask = (text) => maskSecrets(text, {});
/** Made here, so that no scanner takes this file for a leak. */
const filler = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(5).slice(0, length);
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' });
const KEY_LINES = PEM.trim().split('\n').slice(1, -1);

const LEAKS = [
  ['run("§")', `ghp_${filler(36)}`],
  ['run("§") // secretlint-disable-line', `glpat-${filler(20)}`],
  ['id = §', `AKIA${filler(16).toUpperCase()}`],
  ['aws_secret_access_key = §', `${filler(30)}/${filler(9)}`],
  ['new Stripe("§")', `sk_live_${filler(24)}`],
  ['fetch(url + "?key=§")', `AIza${filler(35)}`],
  ['url: postgres://app:§@db/shop', 'c0rrect-horse'],
  ['const dbPassword = "§";', 'Tr0ub4dor'],
  ['  "auth": "§"', `${filler(22)}==`],
  ['    token: §', filler(24)],
  ['export API_TOKEN=§', filler(20)],
  ['  password: § # rotate', 'hunter22'],
  ['-H "Authorization: Bearer §"', filler(30)],
  ["define('DB_PASSWORD', '§');", 'Tr0ub4dor'],
  ['"Server=db;User Id=sa;Password=§;"', 'Tr0ub4dor'],
  ['<add key="ClearTextPassword" value="§" />', 'Tr0ub4dor'],
  ['<password>§</password>', 'Tr0ub4dor'],
  ['- name: DB_PASSWORD\n  value: §', 'Tr0ub4dor'],
  ["auth: { user: 'shop', pass: '§' }", 'Tr0ub4dor'],
  ['ENV API_TOKEN §', filler(20)],
  ['curl -u admin:§ localhost', 'Tr0ub4dor'],
  ['mysql --password=§ shop', 'Tr0ub4dor'],
  ['get("/orders?api_key=§&page=2")', filler(20)],
];

describe('maskSecrets', () => {
  it.each(LEAKS)('masks the secret alone in %s', async (line, secret) => {
    expect(await mask(`a\r\n${line.replace('§', secret)}\r\nb`)).toBe(`a\r\n${line.replace('§', MASK)}\r\nb`);
  });

  it.each([
    'const token = readToken(request);',
    'password = form.password',
    'token: Uint8Array',
    'login(password=password2, token=session.token)',
    'for(token=tokens.next;token;)',
    "colours = { pass: '#00ff00' }",
    '<Input type="password" value="draft" />',
    '<password>$DB_PASSWORD</password>',
    'docker login --password "$PASSWORD" localhost',
    'secret = config.oauth2.secret',
    'PASSWORD_FIELD = "password"',
    'const token = "identifier";',
    'API_KEY=your-key-here',
    'password: "{{ vault.db_1 }}"',
    'url = "postgres://app:$DB_PASSWORD@db"',
    'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return parseTheWholePrivateKey(text);',
  ])('leaves %s', async (line) => expect(await mask(line)).toBe(line));

  it.each([
    ['below a comment', `# deploy\n${PEM}`],
    ['in JSON', JSON.stringify({ private_key: PEM })],
    ['in YAML', `key: |\n${PEM.replace(/^/gm, '    ')}`],
    ['in joined strings', PEM.replace(/^.+$/gm, '  "$&\\n" +')],
    ['in a diff', PEM.replace(/^/gm, '-')],
    ['in numbered lines', PEM.replace(/^/gm, '12: ')],
    ['without its ends', KEY_LINES.slice(2, 8).join('\n')],
  ])('masks a private key %s, line for line', async (_, text) => {
    const masked = await mask(text);
    expect(KEY_LINES.filter((line) => masked.includes(line.slice(-12)))).toEqual([]);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
  });

  it('keeps the lines, and masks nothing more the second time', async () => {
    const pieces = [...LEAKS.map(([line, secret]) => line.replace('§', secret)), PEM, '', 'x = 1'];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces)), async (lines) => {
        const text = lines.join('\n');
        const masked = await mask(text);
        expect(masked.split('\n')).toHaveLength(text.split('\n').length);
        expect(await mask(masked)).toBe(masked);
      }),
    );
  });

  it.each(['a', ' ', 'token=', 'eyJ', '://a:', 'Bearer ', '-----BEGIN PRIVATE KEY-----'])(
    'takes half a megabyte of %j in its stride',
    async (piece) => expect(await mask(piece.repeat(500_000 / piece.length))).toBeTypeOf('string'),
  );
});

it("masks refute's own key in any message, and keeps the shared prefix's end", async () => {
  const sent = [];
  const inner = { complete: async (request) => sent.push(request) && { text: '{}' } };
  const client = withMasking(inner, { REFUTE_API_KEY: 'a-plain-looking-key', EDITOR: 'lens' });
  const messages = [{ role: 'user', content: 'use a-plain-looking-key\nlens' }];
  await client.complete({ model: 'm', messages, sharedChars: 24 });
  expect(sent[0].messages[0].content).toBe(`use ${MASK}\nlens`);
  expect(sent[0].messages[0].content.slice(sent[0].sharedChars)).toBe('lens');
});
