// A bundle holds other people's code, whose licences must travel with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './bootstrap.js';

/**
 * @param {string[]} inputs the bundled files, from the root
 * @returns {string} the licence of each package among them
 */
export function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].map((folder) => {
    /** @type {(name: string) => string} */
    const read = (name) => readFileSync(join(root, folder, name), 'utf8').replaceAll('\r\n', '\n');
    const { name, version, license } = JSON.parse(read('package.json'));
    const file = readdirSync(join(root, folder))
      .sort()
      .find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`;
  });
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n\n`);
}
