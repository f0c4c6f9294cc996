import { type Block, renderJson, renderText } from '@refute/core';
import { chooseVerifier } from '@refute/jobs';
import { checkProviders, printOutput, resolveModels } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';

export async function runDoctorCommand(_args: string[], { json }: { json?: boolean }): Promise<ExitCode> {
  const { env } = process;
  const orNone = (choose: () => string | Promise<string>): Promise<string | null> =>
    Promise.resolve()
      .then(choose)
      .catch(() => null);
  const [providers, panel, verify] = await Promise.all([
    checkProviders({ env }),
    orNone(() => resolveModels([], env).join(', ')),
    orNone(() => chooseVerifier([], undefined, env)),
  ]);

  const none = 'none. Add --local, name a model with -m, or apply a cure below.';
  const blocks: Block[] = [
    { kind: 'text', label: 'The panel would use', text: panel ?? none },
    { kind: 'text', label: 'verify would use', text: verify ?? none },
    {
      kind: 'table',
      header: ['provider', 'state', 'found'],
      rows: providers.flatMap(({ name, ready, detail, cure }) => [
        [name, ready ? 'ready' : 'not ready', detail],
        ...(cure ? [['', '', `Cure: ${cure}`]] : []),
      ]),
    },
  ];
  const findings = { schemaVersion: 1, command: 'doctor', models: { panel, verify }, providers };
  printOutput(json ? renderJson(findings) : renderText(blocks));
  return (panel ?? verify) ? EXIT.pass : EXIT['no-verdict'];
}
