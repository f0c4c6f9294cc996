export {
  ADVERSARIALIZE_ROLES,
  type AdversarializeReport,
  type AdversarializeRole,
} from './adversarialize/adversarialize-report.js';
export type { AdversarializeOptions } from './adversarialize/job.js';
export { runAdversarialize } from './adversarialize/run-adversarialize.js';
export type { CommandResult, Edit, Snapshot, Worktree } from './adversarialize/worktree.js';
export { type ErrorCode, type NameSetting, nameAsFlag, RefuteError, toRefuteError } from './errors.js';
export { type Citation, checkCitation, type Evidence } from './evidence/citation.js';
export { describeLookup, type Lookup } from './evidence/lookups.js';
export { memoryWorkspace } from './evidence/memory-workspace.js';
export type { Ruling } from './evidence/rulings.js';
export type { SearchMatch, SourceFile, Workspace } from './evidence/workspace.js';
export { LIMITS } from './limits.js';
export { ask, type Question } from './llm/ask.js';
export type { JsonSchema, LLMClient, LLMReply, LLMRequest, Message, ReplyUsage } from './llm/client.js';
export { type MockAnswer, MockClient, type MockScript } from './llm/mock-client.js';
export type { ReplyFormat } from './llm/schema.js';
export { addUsage, estimateTokens, NO_USAGE, type Usage } from './llm/usage.js';
export { type Aggregate, aggregateVotes, type Outcome, type Policy } from './panel/aggregate-votes.js';
export {
  type Calibration,
  calibratedScore,
  parseCalibration,
  requireFittedPanel,
  voterId,
} from './panel/calibration.js';
export { LENSES, type Lens, parseLens, pickLenses } from './panel/lenses.js';
export { type PanelOptions, seatPanel } from './panel/panel-options.js';
export type { PanelReport, PanelResult } from './panel/panel-report.js';
export { type PanelPlan, runPanel, runPanels, skipPanel } from './panel/run-panel.js';
export { parseVerdict, type Severity, type Verdict } from './panel/verdict.js';
export { standingObjections, type Vote } from './panel/vote.js';
export { parseReport, type Report, viewReport } from './protocols.js';
export { type ReportFormat, renderJson, renderReport } from './render-report.js';
export { type DryRunReport, dryRun } from './run/dry-run.js';
export type { RunEvent, Speaker, Tally } from './run/events.js';
export type { RunOptions, RunSummary } from './run/run.js';
export type { SparRole } from './spar/case.js';
export { assumeUpheld, runSpar, type SparOptions } from './spar/run-spar.js';
export type { AuditRow, SparFinding, SparReport, SparRound } from './spar/spar-report.js';
export * from './targets/index.js';
export { clip, count, inertText, oneLine, stripControls } from './text.js';
export { runVerify, type VerifyOptions, verifyOrSkip } from './verify/run-verify.js';
export type { VerifiedFinding, VerifiedLead, VerifyReport } from './verify/verify-report.js';
export { renderMarkdown } from './view/render-markdown.js';
export { renderText } from './view/render-text.js';
export {
  type Block,
  type ReportEntry,
  type ReportSection,
  type ReportView,
  type Tone,
  viewBlocks,
} from './view/view.js';
