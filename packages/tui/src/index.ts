export { ReportBrowser, type ReportBrowserProps } from './browser/report-browser.js';
export { LiveRun, type LiveRunProps } from './run/live-run.js';
export { RunProgress } from './run/run-progress.js';
export { type BrowseOptions, browseReport } from './terminal/browse-report.js';
export { LiveView } from './terminal/live-view.js';
