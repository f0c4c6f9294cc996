import type { OmittedFile } from './diff-file.js';

// Only names that tools own. `build/`, `gen/` and a nested `vendor/` often hold hand-written code.
const RULES: [OmittedFile['reason'], RegExp][] = [
  [
    'lockfile',
    /(?:^|\/)(?:(?:yarn|bun|deno|Cargo|Gemfile|Podfile|Pipfile|poetry|pdm|uv|pixi|composer|mix|pubspec|flake|conan|paket|Chart|Gopkg|glide|renv|MODULE\.bazel)\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go(?:\.work)?\.sum|packages\.lock\.json|gradle\.lockfile|(?:Package|Cartfile)\.resolved|\.terraform\.lock\.hcl)$/,
  ],
  ['minified', /\.min\.(?:[cm]?js|css)$/],
  [
    'vendored',
    /^(?:vendor|third[-_]party|Pods)\/|(?:^|\/)(?:node_modules|bower_components|\.yarn\/(?:releases|cache))\//,
  ],
  [
    'generated',
    /\.(?:[cm]?js|css|d\.ts)\.map$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.pyi?$|\.(?:g|freezed)\.dart$|\.generated\.\w+$|(?:^|\/)__generated__\/|^dist\/.*\.(?:[cm]?js|css|d\.ts)$/,
  ],
  // Dismissals quote the lines with bugs, which a refuter would then find again.
  ['generated', /^\.refute\/(?:dismissed\.yml|config\.schema\.json)$/],
];

/** Why a path alone says that a file is not worth a review. */
export function reasonFromPath(path: string): OmittedFile['reason'] | undefined {
  return RULES.find(([, pattern]) => pattern.test(path))?.[0];
}
