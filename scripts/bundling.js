// What the commands' bundle and the Action's have in common.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './tools.js';

/** @satisfies {import('esbuild').BuildOptions} */
export const FOR_NODE = /** @type {const} */ ({
  absWorkingDir: root,
  bundle: true,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Names stay, and lines are short, so that a stack can be read and a small change makes a small commit.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 400,
  legalComments: 'eof',
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

/**
 * A bundle holds other people's code, whose licences must travel with it.
 * @param {import('esbuild').Metafile} metafile
 * @returns {string}
 */
export function thirdPartyNotices({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    /** @type {(name: string) => string} */
    const read = (name) =>
      readFileSync(join(root, folder, name), 'utf8')
        .replaceAll('\r\n', '\n')
        .trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version} (${license})`, ...files.sort().map(read)].join('\n\n');
  });
  return `${[...new Set(notices)].sort().join('\n\n')}\n`;
}
