import { isObject, type JsonObject, lineOf, objectsOf, textOf } from '../../../json.js';
import { labelOf, pick } from '../fields.js';
import type { Replacement } from '../finding.js';
import { type Draft, locationOf, ROOT } from '../finding-set.js';
import { readEdit } from '../read-fix.js';

/** An entry as the general reader took it, and where it stood. */
interface Reading {
  entry: JsonObject;
  draft: Draft;
  /** The object that lists it, and the list's key. */
  parent: JsonObject | undefined;
  key: string;
}

/** What is particular to one tool's JSON. A tool that keeps to the usual names needs no row. */
export interface Tool {
  /** The fields that tell it, as `fieldName` spells them, all on one entry or on one object above it. */
  marks: string[];
  /** For `FindingSet.format`, where that is not `json`. */
  format?: string;
  /** The command that makes it write SARIF. */
  sarif?: string;
  /** The only lists under the marked object that hold findings. It leaves them out when they are empty. */
  lists?: string[];
  /** Corrects the general reading. Null means that the entry is no finding. */
  amend?(reading: Reading): Draft | null;
}

const TOOLS: Tool[] = [
  {
    marks: ['filepath', 'messages'],
    format: 'eslint',
    sarif: 'eslint -f @microsoft/eslint-formatter-sarif',
    lists: ['messages'],
    amend: ({ entry, draft }) => ({
      title: draft.title || draft.rule || 'ESLint gave no message.',
      severity: entry.severity === 1 ? 'warning' : 'error',
      rule: textOf(entry.ruleId),
    }),
  },
  {
    marks: ['checkid', 'start'],
    format: 'semgrep',
    sarif: 'semgrep --sarif',
    amend: ({ entry, draft }) => ({
      title: draft.title || draft.rule,
      // Without an account, Semgrep writes these words in place of the code.
      quote: draft.quote?.replace(/^requires login$/, ''),
      replacement: readEdit({ start: entry.start, end: entry.end, text: pick(entry, 'extra', 'fix') }),
    }),
  },
  {
    marks: ['diffhunk'],
    format: 'github',
    amend: ({ entry, draft }) => ({
      // A line on the left is one of the old file.
      location: locationOf(draft.location?.file, entry.side === 'LEFT' ? null : draft.location?.line),
      base: ROOT,
      // The hunk ends at the line that the comment is on.
      quote: textOf(pick(entry, 'diffhunk')).split('\n').slice(1).at(-1)?.slice(1).trim(),
      replacement: entry.side === 'LEFT' ? undefined : suggestionIn(entry),
    }),
  },
  {
    marks: ['checkid', 'checkname', 'filepath'],
    sarif: 'checkov -o sarif',
    amend: ({ entry, draft }) => ({
      title: textOf(entry.check_name),
      // Its paths open with a slash, and are relative all the same.
      location: locationOf(
        textOf(entry.repo_file_path ?? entry.file_path).replace(/^\//, ''),
        draft.location?.line,
      ),
    }),
  },
  { marks: ['checkovversion', 'failed'], lists: [] },
  {
    // SonarQube's component is `project:path`.
    marks: ['component', 'project', 'message'],
    amend: ({ entry }) => ({
      location: locationOf(textOf(entry.component).slice(textOf(entry.project).length + 1), entry.line),
      base: ROOT,
    }),
  },
  {
    // rustc and Clippy
    marks: ['spans', 'children', 'level'],
    sarif: 'cargo clippy --message-format=json | clippy-sarif',
    amend: ({ entry, draft }) => {
      const spans = objectsOf(entry.children).flatMap((child) => objectsOf(child.spans));
      const [edit, ...more] = spans.filter((span) => typeof span.suggested_replacement === 'string');
      const isWhole = edit?.file_name === draft.location?.file && more.length === 0;
      if (entry.level === 'failure-note') return null;
      return { replacement: isWhole ? readEdit({ ...edit, text: edit?.suggested_replacement }) : undefined };
    },
  },
  {
    marks: ['columnorigin'],
    sarif: 'gcc -fdiagnostics-format=sarif-file',
    amend: ({ entry }) => ({ severity: textOf(entry.kind) }),
  },
  // go vet lists findings under the name of their rule.
  { marks: ['posn'], amend: ({ key }) => ({ rule: key }) },
  // Pylint's symbol names the rule, not the code.
  { marks: ['symbol', 'obj'], amend: ({ entry }) => ({ quote: undefined, severity: textOf(entry.type) }) },
  // actionlint
  {
    marks: ['kind', 'snippet', 'filepath'],
    amend: ({ entry }) => ({ rule: textOf(entry.kind), quote: undefined }),
  },
  // Gitleaks' message is the commit's.
  {
    marks: ['ruleid', 'match', 'fingerprint'],
    sarif: 'gitleaks --report-format sarif',
    amend: ({ entry }) => ({ title: textOf(entry.Description), description: '' }),
  },
  {
    // Squawk counts lines from 0.
    marks: ['rulename', 'columnend', 'lineend', 'help'],
    amend: ({ entry }) => ({ location: locationOf(entry.file, Number(entry.line) + 1) }),
  },
  { marks: ['ident', 'determinations'], sarif: 'zizmor --format sarif' },
  // SwiftLint
  { marks: ['reason', 'ruleid', 'file'], amend: ({ entry }) => ({ title: textOf(entry.reason) }) },
  {
    // npm audit names a package again under each that depends on it.
    marks: ['via', 'nodes'],
    lists: ['via'],
    amend: ({ entry, draft, parent }) =>
      entry.title ? { title: `${textOf(parent?.name)}: ${draft.title}`, rule: labelOf(entry.source) } : null,
  },
  {
    marks: ['target', 'class'],
    sarif: 'trivy --format sarif',
    lists: ['vulnerabilities', 'misconfigurations', 'secrets'],
    amend: ({ entry, draft }) => ({ rule: draft.rule || textOf(entry.ID) }),
  },
  { marks: ['artifactname', 'artifacttype'], lists: ['results'] },
  { marks: ['fromlinter'], sarif: 'golangci-lint run --output.sarif.path stdout' },
  { marks: ['issuetext', 'testid'], sarif: 'bandit -f sarif' },
  { marks: ['noqarow'], sarif: 'ruff check --output-format sarif' },
];

export function toolOf(object: JsonObject): Tool | undefined {
  const known = TOOLS.find(({ marks }) => marks.every((mark) => pick(object, mark) !== undefined));
  return known ?? (isDiagnostic(object) ? RDJSON : undefined);
}

/** reviewdog's format. Biome's JSON is nearly the same. */
const RDJSON: Tool = {
  marks: [],
  format: 'rdjson',
  amend: ({ entry, parent }) => {
    const severity = entry.severity ?? parent?.severity;
    // Protocol buffers write a severity by its name or by its number.
    return {
      severity: typeof severity === 'number' ? ['', 'ERROR', 'WARNING', 'INFO'][severity] : textOf(severity),
    };
  },
};

function isDiagnostic({ message, title, location }: JsonObject): boolean {
  return typeof message === 'string' && !title && isObject(location) && typeof location.path === 'string';
}

/** A comment's one `suggestion` block replaces the lines that the comment is on. */
function suggestionIn(comment: JsonObject): Replacement | undefined {
  const [, fence = '', rest = '', ...more] = textOf(comment.body).split(/^(`{3,9})suggestion[ \t]*\r?$/m, 4);
  const end = rest.indexOf(`\n${fence}`);
  const endLine = lineOf(comment.line);
  if (!fence || more.length > 0 || end < 0 || !endLine) return undefined;
  const text = rest.slice(1, end).replace(/\r$/gm, '');
  return { line: lineOf(pick(comment, 'startline')) ?? endLine, endLine, text };
}
