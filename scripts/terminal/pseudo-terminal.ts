// A real pseudo-terminal, by way of util-linux's `script`, which needs no native module.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface PseudoTerminalOptions {
  columns: number;
  rows: number;
  env: NodeJS.ProcessEnv;
  cwd?: string;
  onOutput(text: string): void;
}

export interface PseudoTerminal {
  type(keys: string): void;
  resize(columns: number, rows: number): void;
  hangUp(): void;
  exited: Promise<number>;
}

export function shellWords(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

/** A shell command that runs the built `refute`. */
export function refuteCommand(args: readonly string[]): string {
  return shellWords([
    process.execPath,
    fileURLToPath(new URL('../../dist/refute.js', import.meta.url)),
    ...args,
  ]);
}

export function openPseudoTerminal(
  command: string,
  { columns, rows, env, cwd, onOutput }: PseudoTerminalOptions,
): PseudoTerminal {
  const folder = mkdtempSync(join(tmpdir(), 'refute-terminal-'));
  const deviceFile = join(folder, 'device');
  // The trap keeps the shell alive through Ctrl-C, to pass on the command's own exit code.
  const line = `trap : INT; tty > ${shellWords([deviceFile])}; stty cols ${columns} rows ${rows}; ${command}`;
  const child = spawn('script', ['--quiet', '--return', '--flush', '--command', line, '/dev/null'], {
    cwd,
    env: { TERM: 'xterm-256color', ...env, SHELL: '/bin/sh' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  child.stdout.setEncoding('utf8').on('data', onOutput);
  return {
    type: (keys) => void child.stdin.write(keys),
    resize(newColumns, newRows) {
      const device = readFileSync(deviceFile, 'utf8').trim();
      execFileSync('stty', ['-F', device, 'cols', String(newColumns), 'rows', String(newRows)]);
    },
    hangUp: () => void child.kill('SIGKILL'),
    exited: once(child, 'close')
      .then(([code]) => code as number)
      .finally(() => rmSync(folder, { recursive: true, force: true })),
  };
}
