import { RefuteError, renderJson, renderMarkdown, renderText } from '@refute/core';
import { planOutput, writeOutput } from '@refute/providers';
import { HISTORY_RUN, holdsHistoryRun } from '../history/history-format.js';
import { compareRuns, comparisonPage } from '../report/compare-runs.js';
import { buildReport } from '../report/eval-report.js';
import { buildHistoryReport } from '../report/history-report.js';
import { historyPage } from '../report/history-view.js';
import type { Page } from '../report/page.js';
import { reportPage } from '../report/report-view.js';
import { RunFolder } from '../run/run-folder.js';
import { VERDICT_RUN } from '../run/run-format.js';

interface Figures {
  data: object;
  page: Page;
}

const RENDERERS = {
  text: ({ page }: Figures) => renderText([...page.head, ...page.figures, ...page.fewMissed]),
  markdown: ({ page }: Figures) => renderMarkdown([...page.head, ...page.figures, ...page.missed]),
  json: ({ data }: Figures) => renderJson(data),
  html: async ({ page }: Figures) => (await import('../report/html/render-page.js')).renderPage(page),
};
type Format = keyof typeof RENDERERS;

const FORMAT_BY_EXTENSION: Record<string, Format> = {
  '.md': 'markdown',
  '.json': 'json',
  '.html': 'html',
  '.htm': 'html',
};

interface ReportFlags {
  format?: Format;
  json?: boolean;
  output?: string;
  split?: string;
}

async function readFigures(dirs: readonly string[], split: string): Promise<Figures> {
  const kinds = new Set(await Promise.all(dirs.map(holdsHistoryRun)));
  if (kinds.size > 1) {
    throw new RefuteError('input', 'Only some of these runs are on commits. Report each kind by itself.');
  }
  if (kinds.has(true)) {
    const data = buildHistoryReport(
      await Promise.all(dirs.map((dir) => RunFolder.read(dir, HISTORY_RUN))),
      split,
    );
    return { data, page: historyPage(data) };
  }
  if (split !== 'all')
    throw new RefuteError('input', 'Here --split is for runs on commits. Give it to refute-eval run.');
  const runs = await Promise.all(dirs.map((dir) => RunFolder.read(dir, VERDICT_RUN)));
  if (runs[0] && runs.length === 1) {
    const data = buildReport(runs[0]);
    return { data, page: reportPage(data) };
  }
  const data = compareRuns(runs);
  return { data, page: comparisonPage(data) };
}

export async function report(dirs: readonly string[], flags: ReportFlags): Promise<void> {
  const output = planOutput(flags, FORMAT_BY_EXTENSION, 'text');
  const figures = await readFigures([...new Set(dirs)], flags.split ?? 'all');
  writeOutput(await RENDERERS[output.format](figures), output);
}
