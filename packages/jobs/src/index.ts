export { adversarializeJob } from './adversarialize-job.js';
export type { DiffInput, HostedDiff } from './change/plan-change.js';
export { type PanelInput, panelJob } from './panel-job.js';
export { chooseVerifier } from './run/choose-verifier.js';
export type { Job, JobContext } from './run/context.js';
export { type Connected, runOnModels } from './run/run-on-models.js';
export * from './settings/index.js';
export { sparJob } from './spar-job.js';
export { type FindingsInput, verifyJob } from './verify-job.js';
