import { existsSync, readdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { cacheFolder } from '../../system/files/user-folders.js';
import type { ProviderSettings } from '../common/provider.js';
import { download, startsAsGguf } from './download.js';
import type { HubRepository } from './hub.js';
import { HOW_TO_NAME, type HubSource, isHubFile, type ModelSource } from './model-source.js';

const USUAL_QUANTIZATION = 'Q4_K_M';
// model-00001-of-00003.gguf
const SPLIT = /-(\d{5})-of-(\d{5})(?=\.gguf$)/i;

/** The path of the weights if all of them are on disk. Asks no server. */
export function weightsOnDisk(source: ModelSource, settings: ProviderSettings): string | undefined {
  if ('path' in source) return source.path;
  const folder = folderOf(source, settings);
  const file = source.file ?? withQuantization(modelFiles(filesIn(folder)), source);
  return file && partsOf(file).every((part) => existsSync(join(folder, part)))
    ? join(folder, file)
    : undefined;
}

/** The path of the weights, downloaded first where they are not on disk. */
export async function fetchWeights(source: ModelSource, settings: ProviderSettings): Promise<string> {
  if ('path' in source) return checkedGguf(source.path);
  const cached = weightsOnDisk(source, settings);
  if (cached) return cached;

  const folder = folderOf(source, settings);
  const hub = new (await import('./hub.js')).HubRepository(source.repository, settings);
  try {
    const file = source.file ?? (await chooseFile(hub, source, folder));
    for (const part of partsOf(file)) {
      if (!existsSync(join(folder, part))) await download(hub, part, join(folder, part), settings);
    }
    return join(folder, file);
  } finally {
    await hub.close();
  }
}

async function checkedGguf(path: string): Promise<string> {
  const handle = await open(path);
  if (await startsAsGguf(handle).finally(() => handle.close())) return path;
  throw new RefuteError('model', `${oneLine(path)} is not a GGUF file. ${HOW_TO_NAME}`);
}

async function chooseFile(hub: HubRepository, source: HubSource, folder: string): Promise<string> {
  const listing = await hub.list().catch((error) => {
    // Offline, a repository's only model still works once it is downloaded.
    if (source.quantization || modelFiles(filesIn(folder)).length !== 1) throw error;
    return filesIn(folder);
  });
  const files = modelFiles(listing);
  const file = withQuantization(files, source) ?? (!source.quantization && files.length === 1 && files[0]);
  if (file) return file;
  const { repository, quantization = USUAL_QUANTIZATION } = source;
  throw new RefuteError(
    'model',
    files.length === 0
      ? `${repository} holds no GGUF file. Name a repository that does; its name often ends in -GGUF.`
      : `${repository} has no ${quantization} file. Pass local:${repository}/FILE with one of: ${oneLine(files.join(', '), 600)}`,
  );
}

function folderOf({ repository }: HubSource, { env }: ProviderSettings): string {
  return join(cacheFolder(env), 'models', repository);
}

function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll('\\', '/'));
}

/** The files that a model is loaded from: no vision projector, and only the first part of a split model. */
function modelFiles(paths: string[]): string[] {
  return paths.filter((path) => isHubFile(path) && !/mmproj/i.test(path) && partsOf(path)[0] === path);
}

/** The shortest name that ends in the quantization, so a whole file before a split one. */
function withQuantization(
  files: string[],
  { quantization = USUAL_QUANTIZATION }: HubSource,
): string | undefined {
  const ending = new RegExp(String.raw`(^|[-._/])${quantization}\.gguf$`, 'i');
  return files.filter((file) => ending.test(file.replace(SPLIT, ''))).sort((a, b) => a.length - b.length)[0];
}

function partsOf(file: string): string[] {
  const total = SPLIT.exec(file)?.[2];
  if (!total) return [file];
  return Array.from({ length: Number(total) }, (_, index) =>
    file.replace(SPLIT, `-${String(index + 1).padStart(5, '0')}-of-${total}`),
  );
}
