export {
  ADVERSARIALIZE_ROLES,
  type AdversarializeReport,
  type AdversarializeRole,
} from './adversarialize/adversarialize-report.js';
export type { AdversarializeOptions } from './adversarialize/context.js';
export { runAdversarialize } from './adversarialize/run-adversarialize.js';
export type { CommandResult, Edit, Snapshot, Worktree } from './adversarialize/worktree.js';
export { type DryRunReport, dryRun } from './dry-run.js';
export { type ErrorCode, type NameSetting, nameAsFlag, RefuteError, toRefuteError } from './errors.js';
export { checkCitation, type Evidence } from './evidence/citation.js';
export { askWithLookups } from './evidence/investigate.js';
export { describeLookup, LOOKUPS_GUIDE, LOOKUPS_SCHEMA, readLookups } from './evidence/lookups.js';
export { memoryWorkspace } from './evidence/memory-workspace.js';
export type { Lead } from './evidence/rulings.js';
export type { SearchMatch, SourceFile, Workspace } from './evidence/workspace.js';
export { LENSES, type Lens, parseLens, pickLenses } from './lenses.js';
export { LIMITS } from './limits.js';
export { ask, type Question } from './llm/ask.js';
export type { JsonSchema, LLMClient, LLMReply, LLMRequest, Message, Speaker } from './llm/client.js';
export { charsPerToken, estimateTokens } from './llm/estimate-tokens.js';
export { fence } from './llm/fence.js';
export { type MockAnswer, MockClient, type MockScript } from './llm/mock-client.js';
export type { ReplyFormat } from './llm/schema.js';
export { type Aggregate, aggregateVotes, type Outcome, type Policy } from './panel/aggregate-votes.js';
export {
  type Calibration,
  calibratedScore,
  parseCalibration,
  requireFittedPanel,
  voterId,
} from './panel/calibration.js';
export { type PanelOptions, seatPanel } from './panel/panel-options.js';
export type { PanelReport, PanelResult } from './panel/panel-report.js';
export { type PanelPlan, runPanel, runPanels, skipPanel } from './panel/run-panel.js';
export { parseVerdict, type Verdict } from './panel/verdict.js';
export { standingObjections } from './panel/vote.js';
export { parseFindings } from './parse-findings.js';
export { parseReport } from './parse-report.js';
export type { Proof, ProofEvent } from './proof/proof.js';
export { describeProof } from './proof/proof-view.js';
export type { Probe, ProbeRun, ProbeSide, Sandbox, SourceFix } from './proof/sandbox.js';
export { type Report, standingFindings, viewReport } from './protocols.js';
export { type ReportFormat, renderJson, renderReport } from './render-report.js';
export { applyDismissals } from './review/conclude.js';
export { dismissalOf } from './review/dismissals.js';
export { parseMemory, rememberReview } from './review/memory.js';
export { REVIEW_LENSES } from './review/review-lenses.js';
export type { Dismissal, ReviewMemory, ReviewOptions } from './review/review-options.js';
export {
  FINDING_STATUSES,
  type FindingStatus,
  failsReview,
  findingStands,
  type RefuterRecord,
  type ReviewEvent,
  type ReviewedFile,
  type ReviewFinding,
  type ReviewReport,
  type UnheardObjection,
} from './review/review-report.js';
export { reviewNeedsModel, runReview } from './review/run-review.js';
export { type ReviewerOptions, runReviewer } from './review/run-reviewer.js';
export type { RunEvent, Tally } from './run/events.js';
export { mapConcurrently } from './run/map-concurrently.js';
export type { RunOptions } from './run/run.js';
export type { Lookup, Ruling, Severity, Vote } from './run/statements.js';
export { FINDING_SEVERITIES, type FindingSeverity } from './run/statements.js';
export type { RunSummary } from './run-summary.js';
export type { SparRole } from './spar/case.js';
export { assumeUpheld, runSpar, type SparOptions } from './spar/run-spar.js';
export type { AuditRow, SparFinding, SparReport, SparRound } from './spar/spar-report.js';
export type { Citation } from './targets/citation.js';
export * from './targets/index.js';
export { clip, count, inertText, oneLine, stripControls } from './text.js';
export type { ReplyUsage } from './usage.js';
export { addUsage, NO_USAGE, type Usage } from './usage.js';
export { runVerify, type VerifyOptions, verifyOrSkip } from './verify/run-verify.js';
export {
  failsVerify,
  type VerifiedFinding,
  type VerifiedLead,
  type VerifyReport,
} from './verify/verify-report.js';
export { renderMarkdown } from './view/render-markdown.js';
export { renderText } from './view/render-text.js';
export {
  type Block,
  type BlockRole,
  type FullView,
  type Headline,
  type ReportEntry,
  type ReportSection,
  type ReportView,
  type Tone,
  viewBlocks,
  type Wording,
} from './view/view.js';
