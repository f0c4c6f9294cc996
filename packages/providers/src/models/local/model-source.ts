import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { homeFolder } from '../../system/files/user-folders.js';
import type { Environment } from '../common/provider.js';

export interface HubSource {
  repository: string;
  /** A path in the repository. Absent, a file is chosen by `quantization`. */
  file?: string;
  quantization?: string;
}

export type ModelSource = { path: string } | HubSource;

export const HOW_TO_NAME =
  'Name a GGUF file (local:./model.gguf) or one on Hugging Face (local:owner/repo, local:owner/repo:Q8_0, local:owner/repo/file.gguf).';

// No segment starts with a dot, so a name cannot leave the cache folder.
const SEGMENT = String.raw`\w[\w.+-]*`;
const FILE = String.raw`(?:${SEGMENT}/)*${SEGMENT}\.gguf`;
const HUB_FILE = new RegExp(`^${FILE}$`, 'i');
const HUB_PREFIX = /^(?:hf:|(?:https:\/\/)?(?:huggingface|hf)\.co\/)/i;
const HUB_NAME = new RegExp(
  String.raw`^(${SEGMENT}/${SEGMENT})(?::([\w-]+)|/(?:(?:blob|resolve)/main/)?(${FILE})(?:\?download=true)?|/)?$`,
  'i',
);

export function isHubFile(path: string): boolean {
  return HUB_FILE.test(path);
}

/** What follows `local:`. A file on disk wins over a Hugging Face name that is spelled the same. */
export function modelSource(name: string, env: Environment): ModelSource {
  const path = /^~[/\\]/.test(name) ? join(homeFolder(env), name.slice(2)) : resolve(name);
  if (existsSync(path) && statSync(path).isFile()) return { path };

  const [, repository, quantization, file] = HUB_NAME.exec(name.replace(HUB_PREFIX, '')) ?? [];
  const mistypedPath = repository && (/\.gguf$/i.test(repository) || existsSync(repository));
  if (repository && (HUB_PREFIX.test(name) || !mistypedPath)) return { repository, file, quantization };
  const problem = existsSync(path) ? 'is a folder' : 'is neither a file nor a Hugging Face name';
  throw new RefuteError('model', `The local model "${oneLine(name, 200)}" ${problem}. ${HOW_TO_NAME}`);
}
