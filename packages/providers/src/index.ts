export { chooseLenses, type LensFlags, type LensSources } from './command/choose-lenses.js';
export type { ModelFlags } from './command/model-flags.js';
export { printNotice } from './command/notice.js';
export { type Output, planOutput, printOutput, writeOutput } from './command/output.js';
export { openProgressBar, type ProgressBar, setupProgressBars } from './command/progress-bar.js';
export { reportFailure } from './command/report-failure.js';
export { withInterrupt } from './command/with-interrupt.js';
export { namedModels, withModels } from './command/with-models.js';
export { agentWriter } from './models/agents/agent-providers.js';
export { chooseRuntime, detectHost, type Host } from './models/agents/choose-runtime.js';
export { checkProviders } from './models/check-providers.js';
export type * from './models/common/provider.js';
export { type ConnectOptions, connectModels, type Models } from './models/connect-models.js';
export { OpenRouterClient, type OpenRouterOptions } from './models/hosted/openrouter-client.js';
export { PROVIDERS } from './models/providers.js';
export { resolveModels, splitName } from './models/resolve-models.js';
export type { Change, ChangeSpec } from './repository/git/change.js';
export { diffAgainstBase } from './repository/git/diff-against-base.js';
export { diffExclusions, type ExclusionOptions } from './repository/git/diff-exclusions.js';
export {
  type GitWorkspace,
  openCommit,
  openWorkspace,
  type WorkspaceOptions,
} from './repository/git/git-workspace.js';
export { placeFindings } from './repository/git/place-findings.js';
export { type ChangeOptions, readChange } from './repository/git/read-change.js';
export { runGit, tryGit } from './repository/git/run-git.js';
export { checkSandbox, type SandboxStatus } from './repository/sandbox/check-sandbox.js';
export { type SandboxOptions, withSandbox } from './repository/sandbox/with-sandbox.js';
export { hasMask, MASK } from './repository/secrets/mask.js';
export { maskSecrets } from './repository/secrets/mask-secrets.js';
export { withMasking } from './repository/secrets/with-masking.js';

export { expandSkill, type SkillOptions } from './repository/worktree/expand-skill.js';
export { worktreeEnv } from './repository/worktree/run-command.js';
export {
  type WorktreeOnDisk,
  type WorktreeOptions,
  withWorktree,
} from './repository/worktree/with-worktree.js';
export { decodeText } from './system/files/decode-text.js';
export { parseTable } from './system/files/parse-table.js';
export { readFindings } from './system/files/read-findings.js';
export { readBytes, readText } from './system/files/read-text.js';
export { replaceFile } from './system/files/replace-file.js';
export { isSameFile, prepareFile, saveFile } from './system/files/save-file.js';
export { redactKeys } from './system/redact-keys.js';
