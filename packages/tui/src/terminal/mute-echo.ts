import { spawnSync } from 'node:child_process';

/** A job in the background, which `ps` shows with no `+`, leaves the terminal to whoever has it. */
const IF_IN_FOREGROUND = `trap '' TTOU; case $(ps -o stat= -p $$) in *+* | '') ;; *) exit ;; esac`;

/**
 * Stops the terminal from showing typed keys, which would move the cursor off the frame, and gives a function that
 * undoes it. Node's raw mode would also swallow Ctrl-C, Ctrl-Z and what is typed ahead for the shell.
 */
export function muteEcho(terminal: NodeJS.WriteStream & { fd?: number }): () => void {
  if (!terminal.isTTY || terminal.fd === undefined || process.platform === 'win32') return () => {};
  const run = (script: string, ...args: string[]): string | undefined =>
    spawnSync('/bin/sh', ['-c', `${IF_IN_FOREGROUND}; ${script}`, 'sh', ...args], {
      stdio: [terminal.fd, 'pipe', 'ignore'],
      encoding: 'utf8',
    }).stdout?.trim();
  const modes = run('stty -g && stty -echo');
  return () => void (modes && run('stty "$1"', modes));
}
