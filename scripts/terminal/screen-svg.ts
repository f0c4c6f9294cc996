// Draws the screens of a terminal emulator as one SVG, animated by CSS alone so that GitHub shows it.
import type { IBufferCell, Terminal } from '@xterm/headless';

export interface Theme {
  background: string;
  foreground: string;
  /** The first eight colours of the terminal. */
  palette: string[];
}

export interface Frame {
  /** As from `screenRows`. */
  rows: string[];
  atMs: number;
}

export const DARK: Theme = {
  background: '#14161c',
  foreground: '#dfe3ea',
  palette: ['#14161c', '#ff7080', '#7ed491', '#e8c26a', '#74aefc', '#c79bff', '#6cd0d8', '#dfe3ea'],
};

const CELL = { width: 8.4, height: 19 };
const PADDING = 16;
const TITLE_HEIGHT = 34;
const FONT = "14px ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";
/** Lines are drawn, not typeset: fonts leave gaps between them. Each path starts at the cell's top left. */
const STROKES: Record<string, (cells: number) => string> = {
  '─': (cells) => `m0 9.5h${round(cells * CELL.width)}"`,
  '━': (cells) => `m0 9.5h${round(cells * CELL.width)}" stroke-width="3"`,
  '│': () => 'm4.2 0v19"',
  '┃': () => 'm4.2 0v19" stroke-width="3"',
  '╭': () => 'm4.2 19v-5.3q0-4.2 4.2-4.2"',
  '╮': () => 'm4.2 19v-5.3q0-4.2-4.2-4.2"',
  '╰': () => 'm4.2 0v5.3q0 4.2 4.2 4.2"',
  '╯': () => 'm4.2 0v5.3q0 4.2-4.2 4.2"',
};

const round = (value: number): number => Number(value.toFixed(2));
const escapeXml = (text: string): string => text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

interface Run {
  column: number;
  cells: number;
  text: string;
  look: string;
  colour: string;
  isInverse: boolean;
}

function lookOf(cell: IBufferCell, theme: Theme): Pick<Run, 'look' | 'colour' | 'isInverse'> {
  const look = [
    cell.isBold() && ' font-weight="700"',
    cell.isDim() && ' opacity=".6"',
    cell.isStrikethrough() && ' text-decoration="line-through"',
  ];
  const colour = (cell.isFgPalette() && theme.palette[cell.getFgColor() % 8]) || theme.foreground;
  return { look: look.filter(Boolean).join(''), colour, isInverse: Boolean(cell.isInverse()) };
}

function drawRun({ column, cells, text, look, colour, isInverse }: Run, theme: Theme): string {
  const x = round(column * CELL.width);
  const stroke = STROKES[text[0] ?? ''];
  if (stroke) return `<path d="M${x} 0${stroke(cells)} fill="none" stroke="${colour}"${look}/>`;
  const box = isInverse
    ? `<rect x="${x}" width="${round(cells * CELL.width + 0.6)}" height="19" fill="${colour}"/>`
    : '';
  const words = text.trim();
  if (!words) return box;
  const start = round((column + text.indexOf(words)) * CELL.width);
  const length = words.length > 1 ? ` textLength="${round(words.length * CELL.width)}"` : '';
  const fill = isInverse ? theme.background : colour;
  return `${box}<text x="${start}" y="14"${length} fill="${fill}"${look}>${escapeXml(words)}</text>`;
}

/** Each row of the screen as SVG. */
export function screenRows(terminal: Terminal, theme: Theme): string[] {
  const { active } = terminal.buffer;
  return Array.from({ length: terminal.rows }, (_, row) => {
    const runs: Run[] = [];
    for (let column = 0; column < terminal.cols; column++) {
      const cell = active.getLine(active.baseY + row)?.getCell(column);
      if (!cell || cell.getWidth() === 0) continue;
      const run = { column, cells: cell.getWidth(), text: cell.getChars() || ' ', ...lookOf(cell, theme) };
      const last = runs.at(-1);
      // A sign that the font may lack stands alone, so that its stand-in moves nothing else.
      const joins = /^(?:[ -~]+|─+|━+)$/.test(`${last?.text}${run.text}`);
      if (
        last &&
        joins &&
        last.look === run.look &&
        last.colour === run.colour &&
        last.isInverse === run.isInverse
      ) {
        last.text += run.text;
        last.cells += run.cells;
      } else runs.push(run);
    }
    return runs.map((run) => drawRun(run, theme)).join('');
  });
}

/** The frames, in a loop of `totalMs`. Where animation is off, the last one shows. */
export function animatedSvg(
  frames: readonly Frame[],
  { columns, title, totalMs, theme }: { columns: number; title: string; totalMs: number; theme: Theme },
): string {
  // Each piece is drawn once for as long as it stays in its place.
  const spans: Array<{ piece: string; row: number; from: number; to: number }> = [];
  let showing = new Map<string, (typeof spans)[number]>();
  for (const [index, { rows, atMs }] of frames.entries()) {
    const before = showing;
    showing = new Map();
    for (const [row, drawn] of rows.entries()) {
      for (const piece of drawn.split(/(?<=\/>|<\/text>)/).filter(Boolean)) {
        const span = before.get(row + piece) ?? { piece, row, from: atMs, to: 0 };
        if (span.to === 0) spans.push(span);
        span.to = frames[index + 1]?.atMs ?? totalMs;
        showing.set(row + piece, span);
      }
    }
  }
  const groups = new Map<string, string>();
  for (const { piece, row, from, to } of spans) {
    const placed = piece.replace(/^<\w+/, `$& transform="translate(0 ${row * CELL.height})"`);
    groups.set(`${from} ${to}`, (groups.get(`${from} ${to}`) ?? '') + placed);
  }
  const percent = (ms: number): number => round((100 * ms) / totalMs);
  const styles: string[] = [];
  const layers = [...groups].map(([times, pieces], index) => {
    const [from = 0, to = 0] = times.split(' ').map(Number);
    const end = to < totalMs ? `${percent(to)}%,to{opacity:0}` : 'to{opacity:1}';
    styles.push(`@keyframes k${index}{0%{opacity:0}${percent(from)}%{opacity:1}${end}}`);
    return `<g style="animation-name:k${index}"${to < totalMs ? ' opacity="0"' : ''}>${pieces}</g>`;
  });

  const width = round(columns * CELL.width + 2 * PADDING);
  const lastRow = spans.reduce((last, { row }) => Math.max(last, row), 0);
  const height = (lastRow + 1) * CELL.height + TITLE_HEIGHT + 2 * PADDING;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" xml:space="preserve">
<title>${escapeXml(title)}</title>
<style>text{font:${FONT};white-space:pre}text[font-weight]{font-weight:700}#screen>g{animation-duration:${totalMs}ms;animation-timing-function:step-end;animation-iteration-count:infinite}@media(prefers-reduced-motion){#screen>g{animation:none!important}}
${styles.join('')}</style>
<rect width="${width}" height="${height}" rx="10" fill="${theme.background}"/>
<path d="M0 ${TITLE_HEIGHT}h${width}" stroke="${theme.foreground}" opacity=".12"/>
<text x="${width / 2}" y="22" text-anchor="middle" fill="${theme.foreground}" opacity=".6" style="font-size:12px">${escapeXml(title)}</text>
<g id="screen" transform="translate(${PADDING} ${TITLE_HEIGHT + PADDING})">
${layers.join('\n')}
</g>
</svg>
`;
}
