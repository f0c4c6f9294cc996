import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type Dismissal, FINDING_SEVERITIES, RefuteError } from '@refute/core';
import { prepareFile, saveFile } from '@refute/providers';
import type { YAMLSeq } from 'yaml';
import { confined, filesOnDisk, TEAM_FOLDER, type TeamFiles } from './team-files.js';
import { parseYamlFile, type YamlFile } from './yaml-file.js';

export const DISMISSALS_FILE = `${TEAM_FOLDER}/dismissed.yml`;
const ATTRIBUTES_FILE = `${TEAM_FOLDER}/.gitattributes`;
const FIELDS = ['id', 'file', 'quote', 'title', 'severity', 'reason'] as const;
const HEADER =
  '# Findings that the team has decided to live with, one a line. Delete a line to bring its finding back.\n';

/** An entry as it is written: on one line, so that git can merge two people's entries line by line. */
export function dismissalLine(dismissal: Dismissal): string {
  return `- { ${FIELDS.map((field) => `${field}: ${JSON.stringify(dismissal[field])}`).join(', ')} }`;
}

function entriesOf(file: YamlFile): unknown[] {
  const { contents } = file.document;
  if (contents === null || (file.yaml.isScalar(contents) && !contents.value)) return [];
  if (!file.yaml.isSeq(contents))
    throw file.fault(contents, 'This must be a list. Add to it with "refute dismiss".');
  return contents.items;
}

function readEntry(file: YamlFile, node: unknown): Dismissal {
  const read = (field: keyof Dismissal): string => {
    const value = file.yaml.isMap(node) ? file.resolve(node.get(field, true)) : undefined;
    if (file.yaml.isScalar(value)) return String(value.value);
    throw file.fault(node, `The entry has no ${field}. Each needs ${FIELDS.join(', ')}.`);
  };
  const entry = {
    id: read('id'),
    file: read('file'),
    quote: read('quote'),
    title: read('title'),
    reason: read('reason'),
  };
  const severity = FINDING_SEVERITIES.find((each) => each === read('severity').toLowerCase());
  if (!severity) throw file.fault(node, `The severity must be one of ${FINDING_SEVERITIES.join(', ')}.`);
  return { ...entry, severity };
}

export async function readDismissals(files: TeamFiles): Promise<Dismissal[]> {
  const text = await files.read(DISMISSALS_FILE);
  if (text === undefined) return [];
  const file = await parseYamlFile(DISMISSALS_FILE, text);
  return entriesOf(file).map((node) => readEntry(file, node));
}

/** The file's text with one more entry. All else stays as it was written. */
async function withEntry(text: string, dismissal: Dismissal): Promise<string> {
  const file = await parseYamlFile(DISMISSALS_FILE, text);
  const entries = entriesOf(file).map((node) => ({ ...readEntry(file, node), row: file.lineOf(node) - 1 }));
  const list = file.document.contents as YAMLSeq | null;
  const rows = text.trimEnd().split(/\r\n?|\n/);
  const indent = /^ *(?=-)/.exec(rows[file.lineOf(list) - 1] ?? '')?.[0] ?? '';
  if (list?.flow && entries.length > 0)
    throw file.fault(list, 'Start each entry on its own line, with "- ".');
  if (list?.flow) rows[file.lineOf(list) - 1] = '';

  // In the order of ids, two people's entries mostly land apart, which merges even where git's attributes are ignored.
  const next = entries.find(({ id, row }) => id >= dismissal.id && rows[row]?.startsWith(`${indent}- `));
  const isRepeat = next?.id === dismissal.id && /^ *- \{.*\}$/.test(rows[next.row] ?? '');
  rows.splice(next?.row ?? rows.length, isRepeat ? 1 : 0, `${indent}${dismissalLine(dismissal)}`);
  return [...rows, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
}

/** Where to write a file of `.refute/`, which a link must not move elsewhere. */
export function writablePath(root: string, path: string): string {
  const full = join(root, path);
  if (existsSync(join(root, TEAM_FOLDER))) confined(root, TEAM_FOLDER);
  if (lstatSync(full, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new RefuteError('input', `${path} is a link. Put the file itself there.`);
  return prepareFile(full);
}

/** Adds an entry to the working tree's list. */
export async function addDismissal(root: string, dismissal: Dismissal): Promise<void> {
  const earlier = await filesOnDisk(root).read(DISMISSALS_FILE);
  const text = await withEntry(earlier?.trim() ? earlier : HEADER, dismissal);
  saveFile(writablePath(root, DISMISSALS_FILE), text);
  if (!existsSync(join(root, ATTRIBUTES_FILE)))
    saveFile(writablePath(root, ATTRIBUTES_FILE), 'dismissed.yml merge=union\n');
}
