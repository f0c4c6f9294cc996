import { namedModels, resolveModels } from '@refute/providers';
import type { ModelFlags } from './flags.js';

/** Each role's model: the one its own flag names, else the run's. */
export function modelsByRole<Role extends string>(
  roles: readonly Role[],
  flags: ModelFlags & Partial<Record<Role, string>>,
): Record<Role, string> {
  const entries = roles.map((role) => {
    const own = flags[role];
    return [role, resolveModels(own === undefined ? namedModels(flags) : [own], process.env)[0]];
  });
  return Object.fromEntries(entries);
}
