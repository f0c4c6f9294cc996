/** How a thing should strike the reader. Never the only sign of it: the words say the same. */
export type Tone = 'good' | 'bad' | 'warning' | 'quiet';

/** A piece of a report. Every string but `tag` may be untrusted; each renderer makes it safe for its medium. */
export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string; tag?: string; tone?: Tone }
  | { kind: 'text'; label?: string; text: string; tone?: Tone }
  /** Shown as it is, lines and all. */
  | { kind: 'verbatim'; text: string }
  | { kind: 'table'; header: string[]; rows: string[][] }
  /** Folded in Markdown, and left out of plain text. */
  | { kind: 'details'; summary: string; blocks: Block[] };

/** One target or finding. */
export interface ReportEntry {
  outcome: string;
  tone: Tone;
  title: string;
  /** One line on why: the kill shot, or the ruling. */
  summary: string;
  blocks: Block[];
}

export interface ReportSection {
  title?: string;
  entries: ReportEntry[];
}

/** Any protocol's report, ready to be rendered or browsed. */
export interface ReportView {
  /** What a gate should do: the exit codes 0, 1 and 2. */
  status: 'pass' | 'fail' | 'no-verdict';
  /** What went wrong, a few at most, for a frontend to show beside a report that reached no verdict. */
  problems: string[];
  head: Block[];
  sections: ReportSection[];
  foot: Block[];
}

/** A labelled line, or nothing when there is no text. */
export function field(label: string, text: string | null | undefined, tone?: Tone): Block[] {
  return text ? [{ kind: 'text', label, text, ...(tone && { tone }) }] : [];
}

export function viewBlocks({ head, sections, foot }: ReportView): Block[] {
  const body = sections.flatMap(({ title, entries }): Block[] => {
    const heading: Block[] = title && entries.length > 0 ? [{ kind: 'heading', level: 2, text: title }] : [];
    return [...heading, ...entries.flatMap(({ blocks }) => blocks)];
  });
  return [...head, ...body, ...foot];
}
