// Changesets does not version a workspace's root, so the self-contained package takes the CLI's version.
import { readFileSync, writeFileSync } from 'node:fs';

/** @type {(path: string) => { version: string }} */
const manifest = (path) => JSON.parse(readFileSync(path, 'utf8'));

const { version } = manifest('packages/cli/package.json');
writeFileSync('package.json', `${JSON.stringify({ ...manifest('package.json'), version }, null, 2)}\n`);
