import type { Finding } from '../targets/findings/finding.js';
import { ROOT } from '../targets/findings/finding-set.js';
import type { Workspace } from './workspace.js';

/** The findings with their paths as the repository spells them. A path that it cannot read stays as it is. */
export async function fromRoot(findings: readonly Finding[], workspace: Workspace): Promise<Finding[]> {
  const paths = new Map<string, string | undefined>();
  for (const file of new Set(findings.flatMap(({ location }) => location?.file ?? []))) {
    const source = await workspace.read(file).catch(() => undefined);
    paths.set(file, source?.path);
  }
  return findings.map((finding) => {
    const { location, original = finding } = finding;
    const file = location && paths.get(location.file);
    if (!file || file === location.file) return finding;
    return { ...finding, location: { ...location, file }, base: ROOT, original };
  });
}
