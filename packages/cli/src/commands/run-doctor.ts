import { type Block, renderJson, renderText } from '@refute/core';
import { applyConfig, type CommandName, chooseVerifier, readConfig } from '@refute/jobs';
import {
  checkProviders,
  checkSandbox,
  namedModels,
  PROVIDERS,
  printOutput,
  resolveModels,
  splitName,
} from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import { teamFiles } from '../here.js';
import { type SettingInForce, settingsInForce } from './doctor-settings.js';

const NO_MODEL = 'none. Add --local, name a model with -m, or apply a cure below.';

const orNone = (choose: () => string | Promise<string>): Promise<string | null> =>
  Promise.resolve()
    .then(choose)
    .catch(() => null);

/** `providers` are in the order of `PROVIDERS`. */
function describeModels(
  models: string | null,
  providers: Awaited<ReturnType<typeof checkProviders>>,
): string {
  const describe = (model: string): string => {
    const state = providers[PROVIDERS.indexOf(splitName(model).provider)];
    return !state || state.ready ? model : `${model} (${state.name}: ${state.detail})`;
  };
  return models?.split(', ').map(describe).join(', ') ?? NO_MODEL;
}

function settingsTable(settings: SettingInForce[]): Block {
  const isDefault = ({ source }: SettingInForce): number => Number(source === 'default');
  const chosenFirst = settings.toSorted((one, other) => isDefault(one) - isDefault(other));
  const rows = chosenFirst.map(({ setting, value, source, commands }) => {
    const differs = settings.some((other) => other.setting === setting && other.commands !== commands);
    return [
      setting,
      [value ?? 'not set'].flat().join(', '),
      differs ? `${source}, for ${commands.join(', ')}` : source,
    ];
  });
  return { kind: 'table', header: ['setting', 'value', 'from'], rows };
}

export async function runDoctorCommand(_args: string[], { json }: { json?: boolean }): Promise<ExitCode> {
  const { env } = process;
  const config = await readConfig(teamFiles());
  const named = (command: CommandName): string[] => namedModels(applyConfig(command, {}, config, env));
  const [providers, sandbox, review, panel, verify] = await Promise.all([
    checkProviders({ env }),
    checkSandbox(env),
    orNone(() => resolveModels(named('review'), env).join(', ')),
    orNone(() => resolveModels(named('panel'), env).join(', ')),
    orNone(() => chooseVerifier(named('verify'), undefined, env)),
  ]);
  const settings = settingsInForce(config, env);

  const blocks: Block[] = [
    { kind: 'text', label: 'review would use', text: describeModels(review, providers) },
    { kind: 'text', label: 'The panel would use', text: describeModels(panel, providers) },
    { kind: 'text', label: 'verify would use', text: describeModels(verify, providers) },
    {
      kind: 'table',
      header: ['provider', 'state', 'found'],
      rows: providers.flatMap(({ name, ready, detail, cure }) => [
        [name, ready ? 'ready' : 'not ready', detail],
        ...(cure ? [['', '', `Cure: ${cure}`]] : []),
      ]),
    },
    {
      kind: 'text',
      label: 'The sandbox for --prove',
      text: `${sandbox.ready ? 'ready' : 'not ready'}. ${sandbox.detail}`,
    },
    settingsTable(settings),
  ];
  // `models` keeps its released shape.
  const findings = {
    schemaVersion: 1,
    command: 'doctor',
    models: { panel, verify },
    reviewModel: review,
    providers,
    sandbox,
    settings,
  };
  printOutput(json ? renderJson(findings) : renderText(blocks));
  return (review ?? panel ?? verify) ? EXIT.pass : EXIT['no-verdict'];
}
