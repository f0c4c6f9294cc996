import type { CommandDefinition } from './definition.js';

const HELP = `
Examples:
  refute review                      this branch's work, uncommitted too
  refute review --staged
  refute review main..feature
  gh pr diff 12 | refute review --pr -
  refute review --summary done.md --prove

Exit codes: 0 nothing stands at --fail-on or above, or nothing to review; 1 a finding does;
2 no verdict (bad input, a failed refuter, source left unread); 130 interrupted.`;

export const reviewCommand: CommandDefinition = {
  name: 'review',
  settings: 'review',
  define: (command) =>
    command
      .description('find the bugs in a change')
      .argument(
        '[commits]',
        'a commit, or a range such as A..B (default: this branch against the default one)',
      )
      .addHelpText('after', HELP),
  load: async () => (await import('./run-review.js')).runReviewCommand,
};
