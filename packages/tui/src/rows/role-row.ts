// How one role looks at each stage of its work. Every protocol's view is made of these rows.
import { count, type Tone, type Vote } from '@refute/core';
import { duration, shortModel } from '../layout/parts.js';
import { cell, fit, tail, widest, wrap, wrapList } from '../layout/text.js';
import { accent, bold, dim, mark, meter, PAINT, spinner, strikethrough } from '../layout/theme.js';
import { replyWords } from './reply-words.js';
import type { RoleState } from './role-state.js';

type Paint = (text: string) => string;

/** What a row is, from the first to give up its room to the last. */
export const RANKS = ['done', 'rest', 'turn', 'busy', 'objection'] as const;
export type Rank = (typeof RANKS)[number];

export interface Row {
  mark: string;
  name: string;
  model: string;
  /** In words, which is how it reads without colour. */
  state: string;
  paint: Paint;
  vote?: Vote;
  /** What it says, in at most this many lines. */
  words(width: number, lines: number): string[];
  rank: Rank;
}

const VOTE_TONES: Record<Vote['status'], Tone> = {
  refuted: 'bad',
  holds: 'good',
  overruled: 'good',
  abstained: 'quiet',
  error: 'warning',
};
/** A failure's cause keeps its room as long as an objection does. */
const VOTE_RANKS: Partial<Record<Vote['status'], Rank>> = {
  refuted: 'objection',
  error: 'objection',
  overruled: 'turn',
};
/** A row is about its refuter, so "correctness refuted" would read as if the refuter had been. */
const VOTE_WORDS: Partial<Record<Vote['status'], string>> = { refuted: 'objects' };
const RULINGS = {
  upheld: { words: 'objection stands', tone: 'bad' },
  overruled: { words: 'objection ruled out', tone: 'good' },
  unresolved: { words: 'objection not settled', tone: 'warning' },
} as const;
/** As in the reports, a finding that stands is bad news. */
const TURN_TONES: Array<[RegExp, Tone]> = [
  [/^(?:error|unresolved|manufactured|not audited)/, 'warning'],
  [/^(?:upheld|modified|fail)/, 'bad'],
  [/^(?:refuted|genuine|pass)/, 'good'],
];
const VERBS = new Map([
  // It may have found nothing to challenge.
  ['antithesis', 'reports'],
  ['defend', 'defends'],
  ['concede', 'concedes'],
]);
const MIN_MODEL_WIDTH = 8;
const MAX_MODEL_WIDTH = 32;
/** Room for "overruled  major 0.90". */
const STATE_WIDTH = 21;
const VOTE_WIDTH = 'overruled'.length;
const METER_WIDTH = 10;

const plain: Paint = (text) => text;
const paragraph =
  (text: string, paint: Paint): Row['words'] =>
  (width, lines) =>
    wrap(text, width, lines).map((line) => paint(line));

const listed =
  (text: string): Row['words'] =>
  (width, lines) =>
    wrapList(text, width, lines);

/** A command's result is at the end of what it printed. */
const lastLines =
  (output: string): Row['words'] =>
  (width, lines) =>
    output
      .split(/[\r\n]/)
      .map((line) => fit(line, width))
      .filter(Boolean)
      .slice(-lines)
      .map((line) => dim(line));

export function voteRow(vote: Vote): Row {
  const { lens, model, status, killShot, reasoning, error, ruling } = vote;
  const tone = VOTE_TONES[status] ?? 'warning';
  const paint = status === 'overruled' ? strikethrough.dim : status === 'refuted' || error ? plain : dim;
  const said = paragraph(error ?? killShot ?? reasoning, paint);
  const ruled: Row['words'] = (width, lines) => {
    if (!ruling) return [];
    const look = RULINGS[ruling.verdict] ?? RULINGS.unresolved;
    const verdict = look.words;
    const [first = '', ...rest] = wrap(`${verdict}: ${ruling.rationale}`, width - 2, lines);
    const opening = PAINT[look.tone](first.slice(0, verdict.length)) + dim(first.slice(verdict.length));
    return [`${dim('↳')} ${opening}`, ...rest.map((line) => `  ${dim(line)}`)];
  };
  return {
    mark: mark(tone),
    name: lens,
    model,
    state: VOTE_WORDS[status] ?? status,
    paint: status === 'refuted' ? PAINT.bad.bold : PAINT[tone],
    vote,
    words: (width, lines) => [...said(width, lines), ...(lines > 1 ? ruled(width, lines - 1) : [])],
    rank: VOTE_RANKS[status] ?? 'rest',
  };
}

function huntRow({ speaker, objections, unheard, error }: NonNullable<RoleState['hunt']>): Row {
  const row = { name: speaker.role, model: speaker.model };
  const trouble = { ...row, mark: mark('warning'), paint: PAINT.warning, rank: 'objection' as const };
  if (error) return { ...trouble, state: 'failed', words: paragraph(error, plain) };
  const state = objections > 0 ? count(objections, 'objection') : 'no objection';
  if (unheard > 0) {
    const why = `${count(unheard, 'objection')} unheard: the quote is not in the code`;
    return { ...trouble, state: `${objections} heard`, words: paragraph(why, plain) };
  }
  const look =
    objections > 0 ? { mark: accent('●'), paint: accent } : { mark: mark('good'), paint: PAINT.good };
  return { ...row, ...look, rank: 'done', state, words: () => [] };
}

export function roleRow(role: RoleState, now: number): Row {
  const { role: name, model, phase, reply, retry, lookups, command, vote, turn, hunt } = role;
  if (hunt) return huntRow(hunt);
  if (vote) return voteRow(vote);
  const row = { name, model, rank: 'busy' as const };
  if (phase === 'queued')
    return { ...row, rank: 'rest', mark: dim('○'), state: 'queued', paint: dim, words: () => [] };
  if (phase === 'retrying' && retry) {
    const state = retry.at - now >= 500 ? `retrying in ${duration(retry.at - now)}` : 'retrying';
    const paint = PAINT.warning;
    return { ...row, mark: paint('↻'), state, paint, words: paragraph(retry.reason, plain) };
  }
  if (phase === 'spoken' && turn) {
    const verdict = turn.verdict?.toLowerCase();
    const state = VERBS.get(verdict ?? name) ?? verdict ?? 'done';
    const tone = TURN_TONES.find(([pattern]) => pattern.test(state))?.[1];
    const look = tone ? { mark: mark(tone), paint: PAINT[tone].bold } : { mark: accent('●'), paint: accent };
    return { ...row, ...look, rank: 'turn', state, words: (command ? lastLines : listed)(turn.text) };
  }
  if (command)
    return {
      ...row,
      mark: spinner(now),
      state: 'running',
      paint: accent,
      words: paragraph(`$ ${command}`, dim),
    };
  const words: Row['words'] = (width, lines) => {
    const said = tail(replyWords(reply), width, Math.max(1, Math.min(2, lines - lookups.length)));
    const read = lookups.slice(Math.max(0, lookups.length - (lines - said.length)));
    return [
      ...read.map((lookup) => `${accent('›')} ${fit(lookup, width - 2)}`),
      ...said.map((line) => dim(line)),
    ];
  };
  if (phase === 'spoken') return { ...row, mark: accent('●'), state: '', paint: accent, words };
  return { ...row, mark: spinner(now), state: 'thinking', paint: accent, words };
}

function voteFacts({ status, severity, confidence }: Vote, room: number): string {
  if (status === 'error' || status === 'abstained' || room < 10) return '';
  const paint = status === 'refuted' ? PAINT.bad : dim;
  const gauge = room > 12 + METER_WIDTH ? ` ${meter(confidence, METER_WIDTH, paint)} ` : '';
  const weight = cell(severity === 'none' ? '' : severity, 5);
  return `${paint(weight)} ${gauge}${dim(fit(confidence.toFixed(2), 4))}`;
}

/** Lays out the first line of each of these rows in columns. The model gives way first. */
export function rowHeads(rows: readonly Row[], width: number): (row: Row) => string {
  const nameWidth = Math.min(widest(rows.map(({ name }) => name)), Math.floor(width / 3));
  const spare = width - nameWidth - STATE_WIDTH - 6;
  const longestModel = widest(rows.map(({ model }) => shortModel(model)));
  const modelWidth = spare < MIN_MODEL_WIDTH ? 0 : Math.min(longestModel, MAX_MODEL_WIDTH, spare);
  const room = width - nameWidth - 4 - (modelWidth && modelWidth + 2);
  return ({ mark, name, model, state, paint, vote }) => {
    const facts = vote ? voteFacts(vote, room - VOTE_WIDTH - 1) : '';
    const said = facts ? cell(state, VOTE_WIDTH) : fit(state, room);
    const on = modelWidth > 0 ? `${dim(cell(shortModel(model), modelWidth))}  ` : '';
    return `${mark} ${bold(cell(name, nameWidth))}  ${on}${paint(said)} ${facts}`.trimEnd();
  };
}
