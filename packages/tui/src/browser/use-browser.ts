import {
  applyDismissals,
  type Dismissal,
  dismissalOf,
  type Location,
  type Report,
  type ReviewFinding,
  type ReviewReport,
  toRefuteError,
} from '@refute/core';
import { useInput } from 'ink';
import { useMemo, useReducer, useRef, useState } from 'react';
import type { WindowSize } from '../layout/use-window-size.js';
import { type Browsing, press, START } from './browsing.js';
import { keysOf } from './keys.js';
import { type Page, pager } from './page.js';

/** What a handler throws is shown to the reader. */
export interface BrowserActions {
  /** Called on q or Escape. */
  readonly onQuit: () => void;
  /** Called on e, with the place of a review's finding. */
  readonly onEdit?: (location: Location) => void;
  /** Called on d, once a reason is typed. The finding is marked when it returns, or its promise resolves. */
  readonly onDismiss?: (finding: ReviewFinding, reason: string) => unknown;
}

function dismissalsIn(report: Report): Dismissal[] {
  if (report.command !== 'review' || 'estimate' in report) return [];
  return report.findings.flatMap((each) => (each.dismissal ? dismissalOf(each, each.dismissal.reason) : []));
}

/** Reads the keyboard, and gives what there is to draw. */
export function useBrowser(
  saved: Report,
  { columns, rows }: WindowSize,
  { onQuit, onEdit, onDismiss }: BrowserActions,
): { state: Browsing; page: Page } {
  const [dismissals, setDismissals] = useState(() => dismissalsIn(saved));
  const pageOf = useMemo(() => {
    const report = dismissals.length > 0 ? applyDismissals(saved as ReviewReport, dismissals) : saved;
    return pager(report, { columns, rows });
  }, [saved, dismissals, columns, rows]);
  // Several keys may come between two renders, and each must see what the last one did.
  const state = useRef(START);
  const [, redraw] = useReducer((changes: number) => changes + 1, 0);
  const update = (change: Partial<Browsing>): void => {
    state.current = { ...state.current, ...change };
    redraw();
  };
  const attempt = async (action: () => unknown): Promise<void> => {
    try {
      await action();
    } catch (error) {
      update({ message: toRefuteError(error).message });
    }
  };

  const dismiss = async (finding: ReviewFinding, reason: string): Promise<void> => {
    if (!reason) return update({ message: 'Not dismissed: it needs a reason.' });
    await onDismiss?.(finding, reason);
    setDismissals((earlier) => [...earlier, dismissalOf(finding, reason)]);
    update({ message: `Dismissed: ${finding.title}` });
  };

  const take = (key: string): void => {
    const { typing, query, reason, dismissing } = state.current;
    const { tabs, tab, entry, isDismissible, detail, text, scroll } = pageOf(state.current);
    const finding = entry?.finding;
    const bounds = {
      tabs: tabs.map(({ name }) => name),
      entries: tab.entries.length,
      page: Math.max(1, detail.height - 2),
      maxScroll: text.length - detail.height,
    };
    update({ ...press({ ...state.current, scroll }, key, bounds), message: undefined });
    if (typing === 'reason' && key === 'return' && dismissing)
      void attempt(() => dismiss(dismissing, reason.trim()));
    if (typing) return;
    if (key === 'q' || (key === 'escape' && !query)) onQuit();
    if (key === 'e' && finding) void attempt(() => onEdit?.(finding.location));
    if (key === 'd' && isDismissible && onDismiss)
      update({ typing: 'reason', reason: '', dismissing: finding });
  };

  useInput((input, key) => {
    for (const each of keysOf(input, key)) take(each);
  });
  return { state: state.current, page: pageOf(state.current) };
}
