import { gitRepo } from './scratch.js';

/** A file of `length` numbered statements, with some lines replaced. */
export const source = (name, length, replaced = {}) =>
  Array.from(
    { length },
    (_, index) => `${replaced[index + 1] ?? `export const ${name}${index + 1} = ${index + 1};`}\n`,
  ).join('');

/** A real repository. `commit` takes a subject and files, and gives the commit's id. */
export function historyRepo(files) {
  const repo = gitRepo(files);
  const commit = (subject, more) => {
    repo.write(more);
    repo.git('add', '-A');
    repo.git('commit', '-q', '-m', subject);
    return repo.git('rev-parse', 'HEAD').trim();
  };
  return { ...repo, commit };
}
