import type { Report, ReportEntry } from '@refute/core';
import { Box, useInput } from 'ink';
import { type ReactElement, useMemo, useState } from 'react';
import { Lines } from '../layout/lines.js';
import { banner, type Room } from '../layout/parts.js';
import { cell, fit, widest } from '../layout/text.js';
import { accent, bold, dim, inverse, mark, PAINT } from '../layout/theme.js';
import { useWindowSize } from '../layout/use-window-size.js';
import { blockLines } from './block-lines.js';
import { type Cursor, move, movesFor, type Tab, tabsOf } from './browsing.js';
import { terminalView } from './terminal-view.js';

const SIDE_BY_SIDE_COLUMNS = 100;
const MAX_LIST_WIDTH = 64;
/** The title, the tabs, two rules and the keys. */
const CHROME_ROWS = 5;
const KEYS = ['↑↓ j k select · space b scroll · ←→ f filter · q quit', 'j k · space b · f filter · q quit'];

function tabLine(tabs: readonly Tab[], current: number, width: number): string {
  const labels = tabs.map(({ name, amount }) => fit(`${name} ${amount}`, width - 2));
  const fits = labels.join('   ').length + 2 <= width;
  const drawn = labels.map((label, index) =>
    index === current ? accent.bold(`[${label}]`) : fits ? dim(` ${label} `) : '',
  );
  return drawn.filter(Boolean).join(' ');
}

function listLines(entries: readonly ReportEntry[], selected: number, { width, height }: Room): string[] {
  const first = Math.max(0, Math.min(entries.length - height, selected - Math.floor(height / 2)));
  const shown = entries.slice(first, first + height);
  const outcomeWidth = Math.min(
    widest([...new Set(entries.map(({ outcome }) => outcome))]),
    Math.floor(width / 3),
  );
  return shown.map(({ outcome, tone, title }, index) => {
    const isSelected = first + index === selected;
    const name = ` ${cell(title, width - outcomeWidth - 7)} `;
    const prefix = `${isSelected ? accent.bold('❯') : ' '} ${mark(tone)} ${PAINT[tone](cell(outcome, outcomeWidth))}`;
    return `${prefix} ${isSelected ? inverse(name) : name}`;
  });
}

/** The list goes beside the detail where it is long and the window wide, and otherwise above it. */
function panes(
  width: number,
  height: number,
  entries: number,
): { beside: boolean; list: Room; detail: Room } {
  if (width >= SIDE_BY_SIDE_COLUMNS && entries > 3) {
    const listWidth = Math.min(MAX_LIST_WIDTH, Math.floor(width * 0.4));
    return {
      beside: true,
      list: { width: listWidth, height },
      detail: { width: width - listWidth - 3, height },
    };
  }
  const listHeight = Math.max(1, Math.min(entries, Math.floor(height / 3)));
  const detail = { width, height: Math.max(1, height - listHeight - 1) };
  return { beside: false, list: { width, height: listHeight }, detail };
}

export interface ReportBrowserProps {
  readonly report: Report;
  /** Called on q or Escape. */
  readonly onQuit: () => void;
}

/** Any saved report: a list, filtered by outcome, and the selected entry in full. It needs a keyboard. */
export function ReportBrowser({ report, onQuit }: ReportBrowserProps): ReactElement {
  const { columns, rows } = useWindowSize();
  const view = useMemo(() => terminalView(report), [report]);
  const tabs = useMemo(() => tabsOf(view), [view]);
  const [cursor, setCursor] = useState<Cursor>({ tab: 0, entry: 0, scroll: 0 });

  const width = columns - 2;
  const entries = tabs[cursor.tab]?.entries ?? [];
  const entry = entries[cursor.entry];
  const { beside, list, detail } = panes(
    width,
    Math.max(1, rows - 1 - CHROME_ROWS),
    tabs[0]?.entries.length ?? 0,
  );
  const text = useMemo(() => blockLines(entry?.blocks ?? [], detail.width, true), [entry, detail.width]);
  const maxScroll = Math.max(0, text.length - detail.height);
  const scroll = Math.min(cursor.scroll, maxScroll);

  useInput((input, key) => {
    const pane = { page: Math.max(1, detail.height - 2), maxScroll };
    for (const step of movesFor(input, key)) {
      if (step === 'quit') onQuit();
      else setCursor((before) => move(before, step, tabs, pane));
    }
  });

  const verdict = fit(view.headline.text, width - report.command.length - 9);
  const line = (note: string = ''): string => dim(`${note && ` ${note} ─`}`.padStart(width, '─'));
  const position = `${cursor.entry + 1}/${entries.length}`;
  const below = maxScroll - scroll;
  return (
    <Box flexDirection="column" paddingX={1} width={columns}>
      <Lines
        lines={[
          `${banner(report.command, width)}  ${bold(verdict)}`,
          tabLine(tabs, cursor.tab, width),
          line(position),
        ]}
      />
      <Box flexDirection={beside ? 'row' : 'column'} columnGap={1}>
        <Box {...list} flexShrink={0}>
          <Lines lines={listLines(entries, cursor.entry, list)} />
        </Box>
        <Lines lines={beside ? Array(list.height).fill(dim('│')) : [line()]} />
        <Box {...detail} flexShrink={0}>
          <Lines lines={text.slice(scroll, scroll + detail.height)} />
        </Box>
      </Box>
      <Lines
        lines={[
          line(below > 0 ? `↓ ${below} more` : ''),
          dim(KEYS.find((keys) => keys.length <= width) ?? 'q quit'),
        ]}
      />
    </Box>
  );
}
