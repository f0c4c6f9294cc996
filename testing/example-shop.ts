// The example shop as a repository of its own, and a scripted model that repeats its saved review.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { itemText, rules } from './replies.js';
import { raises } from './reviewers.js';
import { repoPath } from './run-command.js';
import { gitRepo } from './scratch.js';

const read = (path) => readFileSync(repoPath(`examples/${path}`), 'utf8');
const BUGS = JSON.parse(read('shop-review.json').replaceAll('examples/shop/', '')).findings.filter(
  ({ proof }) => proof,
);

/** The sound shop on `main`, with `branch` checked out. `tidy` holds the example's change. */
export function exampleShop(branch = 'tidy') {
  const names = readdirSync(repoPath('examples/shop'));
  const files = Object.fromEntries(names.map((name) => [name, read(`shop/${name}`)]));
  const repo = gitRepo({ ...files, 'package.json': '{ "type": "module" }\n' });
  repo.git('apply', '--reverse', '-p3', repoPath('examples/shop.diff'));
  repo.commit();
  repo.git('checkout', '-qb', branch);
  if (branch === 'tidy') repo.commit(files);
  const source = (file) => readFileSync(join(repo.dir, file), 'utf8');
  return {
    ...repo,
    source,
    edit: (file, from, to) => repo.write({ [file]: source(file).replace(from, to) }),
  };
}

export const savedReviewer =
  (dir) =>
  ({ schema, prompt, ids }) => {
    const isThere = ({ location, quote }) => readFileSync(join(dir, location.file), 'utf8').includes(quote);
    if (schema === 'objections') {
      const seen = BUGS.filter((bug) => isThere(bug) && prompt.includes(bug.quote));
      return raises(...seen.map((bug) => ({ ...bug, citation: { ...bug.location, quote: bug.quote } })));
    }
    if (schema === 'probe') {
      const { proof } = BUGS.find(({ title }) => prompt.includes(title));
      return { ...proof, lookups: [], command: `node ${proof.path}` };
    }
    const ruleOn = (id) => {
      const bug = BUGS.find(({ title }) => itemText(prompt, id).includes(title));
      return !bug || isThere(bug)
        ? rules([id], 'upheld', { fix: bug?.fix })
        : rules([id], 'overruled', { citation: { ...bug.location, quote: bug.replacement } });
    };
    return { lookups: [], rulings: ids.flatMap((id) => ruleOn(id).rulings), leads: [] };
  };
