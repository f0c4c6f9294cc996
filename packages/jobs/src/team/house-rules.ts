import { posix } from 'node:path';
import { clip, toRefuteError } from '@refute/core';
import { TEAM_FOLDER, type TeamFiles } from './team-files.js';

export const RULES_FILE = `${TEAM_FOLDER}/rules.md`;
const AGENT_FILES = ['AGENTS.md', 'CLAUDE.md'];
/** For all files together. Every call of a review carries them. */
const MAX_RULES_CHARACTERS = 32_000;

export interface HouseRules {
  path: string;
  text: string;
}

/** Cuts the longest files until all fit, so that a long one crowds no short one out. */
function fit(rules: HouseRules[], onNotice?: (message: string) => void): HouseRules[] {
  const shortestFirst = rules.toSorted((one, other) => one.text.length - other.text.length);
  const kept = new Map<string, string>();
  let room = MAX_RULES_CHARACTERS;
  for (const [index, { path, text }] of shortestFirst.entries()) {
    const share = Math.max(1, Math.floor(room / (rules.length - index)));
    if (text.length > share)
      onNotice?.(
        `House rules are limited to ${MAX_RULES_CHARACTERS / 1000},000 characters in all, so only the first ${share} of ${path} are used.`,
      );
    kept.set(path, clip(text, share));
    room -= Math.min(share, text.length);
  }
  return rules.map(({ path }) => ({ path, text: kept.get(path) ?? '' }));
}

/** `.refute/rules.md`, the AGENTS.md and CLAUDE.md at the top, and the nearest ones above each changed file. */
export async function readHouseRules(
  files: TeamFiles,
  changedPaths: readonly string[],
  onNotice?: (message: string) => void,
): Promise<HouseRules[]> {
  const found: HouseRules[] = [];
  const take = async (path: string): Promise<boolean> => {
    const written = await files.read(path).catch((error) => {
      if (toRefuteError(error).code !== 'input') throw error;
      onNotice?.(`The house rules in ${path} are not used: ${error.message}`);
    });
    const text = written?.replaceAll('\r\n', '\n').trim();
    // CLAUDE.md is often a link to AGENTS.md.
    if (text && !found.some((rules) => rules.text === text)) found.push({ path, text });
    return Boolean(text);
  };
  const visited = new Set<string>();
  const climbFrom = async (folder: string): Promise<void> => {
    if (visited.has(folder)) return;
    visited.add(folder);
    let hasRules = false;
    for (const name of AGENT_FILES) hasRules = (await take(posix.join(folder, name))) || hasRules;
    if (!hasRules) await climbFrom(posix.dirname(folder));
  };

  await take(RULES_FILE);
  await climbFrom('.');
  for (const path of changedPaths.toSorted()) await climbFrom(posix.dirname(path));
  return fit(found, onNotice);
}

/** Whether a file decides how its own change is reviewed. */
export const isTeamFile = (path: string): boolean =>
  path.startsWith(`${TEAM_FOLDER}/`) || AGENT_FILES.includes(posix.basename(path));
