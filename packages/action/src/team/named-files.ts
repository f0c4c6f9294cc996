import { mkdtempSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Settings, TeamFiles } from '@refute/jobs';
import { runGit, saveFile } from '@refute/providers';
import { isBehindLink } from '../checkout/is-behind-link.js';

interface Sources {
  checkout: string;
  base: TeamFiles;
  /** A folder for copies. */
  temp: string;
  onNotice(text: string): void;
}

/** The path as git spells it, or undefined outside the checkout. */
function inCheckout(path: string, checkout: string): string | undefined {
  const inner = relative(checkout, resolve(checkout, path));
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? undefined : inner.split(sep).join('/') || '.';
}

/** Whether a commit decides what is there, and not a step of the workflow. */
async function isCommitted(inner: string, checkout: string): Promise<boolean> {
  if (isBehindLink(resolve(checkout, inner), checkout)) return true;
  return (await runGit(['ls-files', '--', `:(literal,icase)${inner}`], { cwd: checkout })) !== '';
}

/** The base's copy of a file, or the file itself where a step made it. Undefined for one that the change adds. */
async function trustedCopy(
  path: string,
  { checkout, base, temp, onNotice }: Sources,
): Promise<string | undefined> {
  const inner = inCheckout(path, checkout);
  if (inner === undefined) return path;
  const text = await base.read(inner);
  if (text !== undefined) {
    // A lens is named after its file.
    const copy = join(mkdtempSync(join(temp, 'refute-')), basename(path));
    saveFile(copy, text);
    return copy;
  }
  if (!(await isCommitted(inner, checkout))) return path;
  onNotice(`${inner} is not used until it is merged: a change cannot set up its own review.`);
  return undefined;
}

/** Replies that were committed would let a change write its own verdict. */
async function trustedCache(path: string, { checkout, onNotice }: Sources): Promise<string | undefined> {
  const inner = inCheckout(path, checkout);
  if (inner === undefined || !(await isCommitted(inner, checkout))) return path;
  onNotice(
    `The cache is not used, since the repository has files in ${inner}. Give a folder outside the checkout.`,
  );
  return undefined;
}

/** The settings that name a file, out of the reach of the change under review. */
export async function trustNamedFiles(settings: Settings, sources: Sources): Promise<Settings> {
  const { lensFile, calibration, cache } = settings;
  const lensCopies = lensFile && (await Promise.all(lensFile.map((path) => trustedCopy(path, sources))));
  return {
    ...settings,
    lensFile: lensCopies?.filter((path) => path !== undefined),
    calibration: calibration && (await trustedCopy(calibration, sources)),
    cache: cache && (await trustedCache(cache, sources)),
  };
}
