import type { Report } from '@refute/core';
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Lines } from '../layout/lines.js';
import { banner } from '../layout/parts.js';
import { fit } from '../layout/text.js';
import { bold, dim } from '../layout/theme.js';
import { useWindowSize } from '../layout/use-window-size.js';
import { listLines, statusLine, tabLine } from './chrome.js';
import { type BrowserActions, useBrowser } from './use-browser.js';

export interface ReportBrowserProps extends BrowserActions {
  readonly report: Report;
}

/** Any saved report: a list to filter and search, and the selected entry in full. It needs a keyboard. */
export function ReportBrowser({ report, ...actions }: ReportBrowserProps): ReactElement {
  const window = useWindowSize();
  const { state, page } = useBrowser(report, window, actions);
  const { headline, tabs, tab, selected, entry, beside, list, detail, text, scroll } = page;

  const width = window.columns - 2;
  const verdict = fit(headline, width - report.command.length - 9);
  const line = (note: string = ''): string => dim(`${note && ` ${note} ─`}`.padStart(width, '─'));
  const search = state.query && `"${fit(state.query, Math.floor(width / 4))}" · `;
  const position = `${search}${entry ? selected + 1 : 0}/${tab.entries.length}`;
  const below = text.length - detail.height - scroll;
  const extraKeys = [
    ...(entry?.finding && actions.onEdit ? ['e edit'] : []),
    ...(page.isDismissible && actions.onDismiss ? ['d dismiss'] : []),
  ];
  return (
    <Box flexDirection="column" paddingX={1} width={window.columns}>
      <Lines
        lines={[
          `${banner(report.command, width)}  ${bold(verdict)}`,
          tabLine(tabs, tab, width),
          line(position),
        ]}
      />
      <Box flexDirection={beside ? 'row' : 'column'} columnGap={1}>
        <Box {...list} flexShrink={0}>
          <Lines lines={listLines(tab.entries, selected, list)} />
        </Box>
        <Lines lines={beside ? Array(list.height).fill(dim('│')) : [line()]} />
        <Box {...detail} flexShrink={0}>
          <Lines lines={text.slice(scroll, scroll + detail.height)} />
        </Box>
      </Box>
      <Lines lines={[line(below > 0 ? `↓ ${below} more` : ''), statusLine(state, extraKeys, width)]} />
    </Box>
  );
}
