import { join, posix } from 'node:path';
import { count, type Proof, type Report, renderJson } from '@refute/core';
import { prepareFile, printNotice, saveFile } from '@refute/providers';

/** A model chose the path, which must not lead out of the folder. */
const safeName = (name: string): string => name.replace(/[^\w.@+-]/g, '_').replace(/^\.+$|^\.git$/i, '_');
const safePath = (path: string): string[] => posix.normalize(path).split('/').filter(Boolean).map(safeName);

/** Fails now, rather than after the run has been paid for. */
export function prepareProofFolder(dir: string | undefined): void {
  if (dir) prepareFile(join(dir, 'proof'));
}

/** Writes each probe that proved a finding as `dir/ID/PATH`, with its command and values in `dir/ID.json`. */
export function saveProofs(report: Report, dir: string | undefined): void {
  if (!dir || 'estimate' in report || !(report.command === 'review' || report.command === 'verify')) return;
  const findings: Array<{ id?: string; proof?: Proof }> = report.findings;
  const proved = findings.flatMap(({ id, proof }, index) =>
    proof?.result === 'proved' ? { id: id ?? `finding-${index + 1}`, proof } : [],
  );
  for (const { id, proof } of proved) {
    saveFile(prepareFile(join(dir, safeName(id), ...safePath(proof.path))), proof.content);
    saveFile(join(dir, `${safeName(id)}.json`), renderJson(proof));
  }
  printNotice(
    `Saved ${count(proved.length, 'proof')} in ${dir}. A model wrote them: read one before you run it.`,
  );
}
