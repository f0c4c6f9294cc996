import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  dryRun,
  findingTarget,
  memoryWorkspace,
  RefuteError,
  renderJson,
  runVerify,
  verifyOrSkip,
} from '@refute/core';
import {
  type Host,
  namedModels,
  openWorkspace,
  prepareFile,
  readFindings,
  saveFile,
} from '@refute/providers';
import type { ExitCode } from '../exit-codes.js';
import type { ModelFlags, OutputFlags, RepoFlags } from '../flags.js';
import { Session } from '../session.js';
import { chooseVerifier } from './choose-verifier.js';

interface VerifyFlags extends ModelFlags, OutputFlags, RepoFlags {
  host?: Host;
  logDir?: string;
}

export async function runVerifyCommand([file = '']: string[], flags: VerifyFlags): Promise<ExitCode> {
  const session = new Session(flags, 'markdown');
  const { findings, document } = await readFindings(file);
  const workspace = flags.repo === false ? undefined : await openWorkspace(flags.repo ?? '.');

  if (flags.dryRun) {
    const options = { workspace: workspace ?? memoryWorkspace({}) };
    const plan = { targets: findings.map(findingTarget) };
    return session.finish(await dryRun('verify', plan, (client) => runVerify(client, findings, options)));
  }

  const log =
    flags.logDir && prepareFile(join(flags.logDir, `goat-review-refuter.${randomUUID().slice(0, 8)}.json`));
  const named = namedModels(flags);
  const report = await verifyOrSkip(findings, async () => {
    if (!workspace) {
      throw new RefuteError(
        'input',
        'There is no git repository here. Run it inside one, or give --repo DIR.',
      );
    }
    const model = await chooseVerifier(named, flags.host, process.env);
    return session.run([model], ({ client }, options) =>
      runVerify(client, findings, { ...options, model, workspace }),
    );
  });
  const code = await session.finish(report, document);
  if (log) saveFile(log, renderJson(report));
  return code;
}
