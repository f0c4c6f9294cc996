export { type ClosingOptions, renderClosingReport } from './report/closing-report.js';
export { ReportBrowser } from './report/report-browser.js';
export { LiveRun } from './run/live-run.js';
export { RunProgress } from './run/run-progress.js';
export { RunView, type RunViewProps } from './run/run-view.js';
export { browseReport } from './terminal/browse-report.js';
export { LiveView } from './terminal/live-view.js';
