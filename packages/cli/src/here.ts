import {
  applyConfig,
  type CommandName,
  filesOnDisk,
  type JobContext,
  readConfig,
  type Settings,
  type TeamFiles,
  topFolder,
} from '@refute/jobs';
import { printNotice } from '@refute/providers';

/** This process, as a job sees it. */
export const here = (): JobContext => ({ env: process.env, cwd: process.cwd(), onNotice: printNotice });

/** The `.refute/` folder of the repository that a command works in. */
export const teamFiles = ({ repo }: Settings = {}): TeamFiles => filesOnDisk(topFolder(repo || '.'));

/** The flags, with what that repository's config adds. */
export async function configured(command: CommandName, flags: Settings): Promise<Settings> {
  return applyConfig(command, flags, await readConfig(teamFiles(flags)), process.env);
}
