/** How a thing should strike the reader. Never the only sign of it: the words say the same. */
export type Tone = 'good' | 'bad' | 'warning' | 'quiet';

/** What a block is, so that no consumer has to match its words. */
export type BlockRole =
  /** The verdict on the whole report, or on one entry. */
  | 'headline'
  | 'section'
  /** What was judged: a claim, a diff, a finding or a task. */
  | 'target'
  | 'objection'
  | 'location'
  | 'severity'
  | 'confidence'
  | 'explanation'
  | 'trigger'
  | 'fix'
  | 'citation'
  | 'code'
  /** Why the verdict is what it is. */
  | 'reason'
  | 'ruling'
  | 'votes'
  | 'transcript'
  | 'proof'
  | 'id'
  | 'error'
  | 'note'
  | 'changes'
  | 'patch'
  | 'omitted'
  | 'stopped'
  | 'cost'
  | 'integrity';

/** A piece of a report. Every string but `tag` may be untrusted; each renderer makes it safe for its medium. */
export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string; tag?: string; tone?: Tone; role?: BlockRole }
  | { kind: 'text'; label?: string; text: string; tone?: Tone; role?: BlockRole }
  /** Shown as it is, lines and all. */
  | { kind: 'verbatim'; text: string; role?: BlockRole }
  | { kind: 'table'; header: string[]; rows: string[][]; role?: BlockRole }
  /** Folded in Markdown, and left out of plain text. */
  | { kind: 'details'; summary: string; blocks: Block[]; role?: BlockRole };

/** `labelled` keeps the labels that programs look for in Markdown; `plain` is for a person at a terminal. */
export type Wording = 'labelled' | 'plain';

/** One target or finding. */
export interface ReportEntry {
  outcome: string;
  tone: Tone;
  title: string;
  /** One line on why: the kill shot, or the ruling. */
  summary: string;
  blocks: Block[];
  /** The piece of the report that it shows, the very object: a panel's result, or a finding. */
  source?: object;
}

export interface ReportSection {
  title?: string;
  entries: ReportEntry[];
}

export interface Headline {
  text: string;
  tone: Tone;
}

/** Any protocol's report, ready to be rendered or browsed. */
export interface ReportView {
  /** What a gate should do: the exit codes 0, 1 and 2. */
  status: 'pass' | 'fail' | 'no-verdict';
  /** What went wrong, a few at most, for a frontend to show beside a report that reached no verdict. */
  problems: string[];
  /** The verdict, in one line. */
  headline?: Headline;
  head: Block[];
  sections: ReportSection[];
  foot: Block[];
}

/** What `viewReport` gives: it always has a headline. */
export type FullView = ReportView & { headline: Headline };

/** A labelled line, or nothing when there is no text. */
export function field(role: BlockRole, label: string, text: string | null | undefined, tone?: Tone): Block[] {
  return text ? [{ kind: 'text', role, label, text, ...(tone && { tone }) }] : [];
}

export function headlineBlock({ text, tone }: Headline, level: 1 | 2 | 3 = 1): Block {
  return { kind: 'heading', role: 'headline', level, text, tone };
}

export function viewBlocks({ head, sections, foot }: ReportView): Block[] {
  const body = sections.flatMap(({ title, entries }): Block[] => {
    const heading: Block[] =
      title && entries.length > 0 ? [{ kind: 'heading', role: 'section', level: 2, text: title }] : [];
    return [...heading, ...entries.flatMap(({ blocks }) => blocks)];
  });
  return [...head, ...body, ...foot];
}
