export { claimTarget } from './claim.js';
export type { DiffFile, DiffLine, FileStat, Hunk, OmittedFile } from './diff/diff-file.js';
export { hunkLines } from './diff/diff-file.js';
export type { ConfidenceLabel, Finding } from './findings/finding.js';
export { findingTarget } from './findings/finding-target.js';
export { formatLocation, type Location, type Target, type TargetSummary } from './target.js';
