export { adversarializeJob } from './adversarialize-job.js';
export type { ChangeInput, HostedDiff } from './change/open-change.js';
export { type PanelInput, panelJob } from './panel-job.js';
export { dismissFinding, findFinding, gitFolder, lastReview } from './review/last-review.js';
export { stateFile } from './review/memory-store.js';
export { type PlannedReview, planReview, type ReviewInput } from './review/plan-review.js';
export { plannedReviewJob, reviewJob } from './review/review-job.js';
export { chooseVerifier } from './run/choose-verifier.js';
export type { Job, JobContext } from './run/context.js';
export { withProofs } from './run/proofs.js';
export { type Connected, runOnModels } from './run/run-on-models.js';
export * from './settings/index.js';
export { sparJob } from './spar-job.js';
export { applyConfig, entriesInForce } from './team/apply-config.js';
export { configSchema } from './team/config-schema.js';
export {
  addDismissal,
  DISMISSALS_FILE,
  dismissalLine,
  readDismissals,
  writablePath,
} from './team/dismissals.js';
export { type HouseRules, isTeamFile, readHouseRules } from './team/house-rules.js';
export { readTeamLenses } from './team/lenses.js';
export { nearestName } from './team/nearest-name.js';
export { CONFIG_FILE, type Config, type ConfigEntry, readConfig } from './team/read-config.js';
export type { Team } from './team/team.js';
export { filesOfWorkspace, filesOnDisk, type TeamFiles, topFolder } from './team/team-files.js';
export { type FindingsInput, type VerifyInput, verifyJob } from './verify-job.js';
