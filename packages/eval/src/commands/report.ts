import { extname } from 'node:path';
import { RefuteError, renderJson, renderMarkdown, renderText } from '@refute/core';
import { prepareFile, saveFile } from '@refute/providers';
import { buildReport, type EvalReport } from '../report/eval-report.js';
import { briefBlocks, fullBlocks } from '../report/report-view.js';
import { RunFolder } from '../run/run-folder.js';

const RENDERERS = {
  text: (report: EvalReport) => renderText(briefBlocks(report)),
  markdown: (report: EvalReport) => renderMarkdown(fullBlocks(report)),
  json: renderJson,
  html: async (report: EvalReport) => (await import('../report/html/render-page.js')).renderPage(report),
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
}

export async function report(dir: string, { format, json, output = '-' }: ReportFlags): Promise<void> {
  if (json && format && format !== 'json') {
    throw new RefuteError('input', `--json and --format ${format} disagree. Give one of them.`);
  }
  const implied = json ? 'json' : FORMAT_BY_EXTENSION[extname(output).toLowerCase()];
  const text = await RENDERERS[format ?? implied ?? 'text'](buildReport(await RunFolder.read(dir)));
  if (output === '-') process.stdout.write(text);
  else saveFile(prepareFile(output), text);
}
