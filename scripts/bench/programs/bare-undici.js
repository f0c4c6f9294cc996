// The least that a program can do to make a panel's calls: URL, and a file of request bodies.
import { readFileSync } from 'node:fs';
import { request } from 'undici';

const [url = '', file = ''] = process.argv.slice(2);
/** @type {string[]} */
const bodies = JSON.parse(readFileSync(file, 'utf8'));
const headers = { 'content-type': 'application/json' };
await Promise.all(
  bodies.map(async (body) => (await request(url, { method: 'POST', headers, body })).body.json()),
);
