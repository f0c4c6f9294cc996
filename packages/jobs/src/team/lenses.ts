import { type Lens, parseLens } from '@refute/core';
import { TEAM_FOLDER, type TeamFiles } from './team-files.js';

const LENS_FOLDER = `${TEAM_FOLDER}/lenses`;
const MARKDOWN = /\.md$/i;

/** The team's own lenses, each named after its file. */
export async function readTeamLenses(files: TeamFiles): Promise<Lens[]> {
  const names = (await files.list(LENS_FOLDER)).filter(
    (name) => MARKDOWN.test(name) && !/^(\.|readme\.)/i.test(name),
  );
  return Promise.all(
    names
      .sort()
      .map(async (name) =>
        parseLens(name.replace(MARKDOWN, ''), (await files.read(`${LENS_FOLDER}/${name}`)) ?? ''),
      ),
  );
}
