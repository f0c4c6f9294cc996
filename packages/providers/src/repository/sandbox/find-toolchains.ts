import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { homeFolder } from '../../system/files/user-folders.js';
import { findProgram, pathFolders } from '../../system/process/find-program.js';
import { runProcess } from '../../system/process/run-process.js';
import { isWithin } from './paths.js';

export interface Toolchain {
  /** Its command and version. */
  name: string;
  /** The folder of its programs. */
  bin: string;
  /** What it needs to read. */
  mounts: string[];
  variables?: Environment;
  /** Go's build cache, which it must also be able to write to. */
  buildCache?: string;
}

type Ask = (program: string, args: string[]) => Promise<string[]>;

/** A program with its libraries, but not the settings and data that may lie beside them. */
function installationOf(program: string, env: Environment): string[] {
  const prefix = dirname(dirname(program));
  const home = homeFolder(env);
  const isPersonal = isWithin(home, prefix) || prefix === join(home, '.local');
  const parts = isPersonal ? [] : ['bin', 'lib', 'lib64', 'include'].map((part) => join(prefix, part));
  return [...parts, program].filter(existsSync);
}

async function findNode(ask: Ask, env: Environment): Promise<Toolchain | undefined> {
  const [program, version] = await ask('node', ['-p', 'process.execPath + "\\n" + process.version']);
  if (!program) return undefined;
  return { name: `node ${version}`, bin: dirname(program), mounts: installationOf(program, env) };
}

async function findPython(ask: Ask, env: Environment): Promise<Toolchain | undefined> {
  const code = 'import sys; print(sys.executable); print(sys.version.split()[0])';
  const [program, version] = await ask('python3', ['-I', '-c', code]);
  if (!program) return undefined;
  const mounts = [program, realpathSync(program)].flatMap((path) => installationOf(path, env));
  return { name: `python3 ${version}`, bin: dirname(program), mounts };
}

/** What is in the build cache is of no use under other values of these. */
const GO_BUILD_SETTINGS = [
  'CGO_ENABLED',
  'CGO_CFLAGS',
  'CGO_CPPFLAGS',
  'CGO_CXXFLAGS',
  'CGO_LDFLAGS',
  'GOEXPERIMENT',
];

async function findGo(ask: Ask): Promise<Toolchain | undefined> {
  const names = ['GOROOT', 'GOVERSION', 'GOMODCACHE', 'GOCACHE', ...GO_BUILD_SETTINGS];
  const [root, version, modules = '', cache = '', ...settings] = await ask('go', ['env', ...names]);
  if (!root) return undefined;
  return {
    name: `go ${version}`,
    bin: join(root, 'bin'),
    mounts: [root, modules].filter(existsSync),
    variables: {
      ...Object.fromEntries(GO_BUILD_SETTINGS.map((name, at) => [name, settings[at]])),
      GOROOT: root,
      GOMODCACHE: modules,
      GOPROXY: 'off',
      GOTOOLCHAIN: 'local',
      GOFLAGS: '-buildvcs=false',
    },
    buildCache: existsSync(cache) ? cache : undefined,
  };
}

/** A virtual environment, with the interpreter that it was made from. */
export function virtualEnvironment(folder: string, env: Environment): Toolchain {
  const settings = readFileSync(join(folder, 'pyvenv.cfg'), 'utf8');
  const setting = (name: string): string =>
    new RegExp(`^${name}\\w* *= *(.*)`, 'm').exec(settings)?.[1] ?? '';
  const python = join(folder, 'bin/python');
  const bases = [join(setting('home'), 'python3'), ...(existsSync(python) ? [realpathSync(python)] : [])];
  return {
    name: `python ${setting('version')} with the packages of a virtual environment`,
    bin: dirname(python),
    mounts: [folder, ...bases.flatMap((base) => installationOf(base, env))],
    variables: { VIRTUAL_ENV: folder },
  };
}

/** Asks each program where it is installed, since what is on PATH may be a version manager's stand-in. */
export async function findToolchains(
  root: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<Toolchain[]> {
  // Outside the sandbox nothing of the repository's may run, nor choose what does.
  const folders = pathFolders(env).filter((folder) => !isWithin(folder, root));
  const options = { cwd: tmpdir(), env: { ...env, GOTOOLCHAIN: 'local' }, timeoutMs: 30_000, signal };
  const ask: Ask = async (name, args) => {
    const program = findProgram(name, folders);
    const result = program ? await runProcess(program, args, options) : undefined;
    return result?.code === 0 ? result.stdout.toString().split('\n') : [];
  };
  const found = await Promise.all([findNode(ask, env), findPython(ask, env), findGo(ask)]);
  return found.filter((toolchain) => toolchain !== undefined);
}
