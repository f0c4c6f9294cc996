// What programs and stored data rely on, recorded in api/, so that a break shows up as a diff.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { refute, refuteEval, repoPath } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';
import { callSchema, manifestSchema, resultSchema } from '../packages/eval/src/run/run-format.js';

const expectRecorded = (name, text) => expect(text).toMatchFileSnapshot(repoPath(`api/${name}`));

/** The declarations that a module exports, with the types that they need, and no comments. */
function declarations(name, entry) {
  const folder = scratchDir();
  const main = repoPath(`packages/${name}/dist/${entry}.d.ts`);
  const configObject = {
    projectFolder: repoPath(`packages/${name}`),
    mainEntryPointFilePath: main,
    compiler: {
      overrideTsconfig: {
        files: [main],
        compilerOptions: { module: 'nodenext', skipLibCheck: true, types: ['node'] },
      },
    },
    apiReport: {
      enabled: true,
      reportFileName: 'record',
      reportFolder: folder,
      reportTempFolder: join(folder, 'new'),
      includeForgottenExports: true,
    },
    newlineKind: 'lf',
  };
  const packageJsonFullPath = repoPath(`packages/${name}/package.json`);
  const config = ExtractorConfig.prepare({ configObject, packageJsonFullPath });
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => Object.assign(message, { handled: true }),
  });
  const report = readFileSync(join(folder, 'record.api.md'), 'utf8');
  return report.slice(report.indexOf('```ts')).replace(/^ *\/\/.*\n/gm, '');
}

describe('the declarations', () => {
  // No other unit test needs the compiled packages.
  beforeAll(() => {
    execFileSync(process.execPath, ['scripts/run.js', 'turbo', 'run', 'build'], { cwd: repoPath('.') });
  }, 180_000);

  it.each([
    ['core.md', 'core', 'index'],
    ['providers.md', 'providers', 'index'],
    ['providers-flags.md', 'providers', 'command/model-flags'],
    ['jobs.md', 'jobs', 'index'],
    ['tui.md', 'tui', 'index'],
    ['eval-report.md', 'eval', 'report/eval-report'],
  ])(
    'has the exports and report types in %s',
    async (record, name, entry) => {
      await expectRecorded(record, declarations(name, entry));
    },
    180_000,
  );
});

it('has the flags of every command', async () => {
  const lines = [];
  const describeCommand = async (program, name, words) => {
    const { stdout } = await program([...words, '--help']);
    const [, commands = ''] = stdout.split(/^Commands:\n/m);
    const flags = [...stdout.matchAll(/^ {2}((?:-\w, )?--[\w-]+(?: [<[]\S+)?) /gm)].map(([, flag]) => flag);
    lines.push([name, ...words].join(' '), ...flags.sort().map((flag) => `  ${flag}`));
    for (const [, command] of commands.split('\n\n')[0].matchAll(/^ {2}(?!help)([\w-]+)/gm)) {
      await describeCommand(program, name, [command]);
    }
  };
  await describeCommand(refute, 'refute', []);
  await describeCommand(refuteEval, 'refute-eval', []);
  await expectRecorded('commands.txt', `${lines.join('\n')}\n`);
});

it("has the Action's inputs and outputs", async () => {
  const { inputs, outputs } = parse(readFileSync(repoPath('packages/action/action.yml'), 'utf8'));
  const lines = [
    ...Object.entries(inputs).map(([name, input]) => `input ${name} ${input.default ?? ''}`.trim()),
    ...Object.keys(outputs).map((name) => `output ${name}`),
  ];
  await expectRecorded('action.txt', `${lines.join('\n')}\n`);
});

it("has the formats of an eval run's files", async () => {
  const files = { 'run.json': manifestSchema, 'calls.jsonl': callSchema, 'results.jsonl': resultSchema };
  const schemas = Object.entries(files).map(([file, schema]) => [
    file,
    schema.toJSONSchema({ unrepresentable: 'any' }),
  ]);
  await expectRecorded('eval-run.json', `${JSON.stringify(Object.fromEntries(schemas), null, 2)}\n`);
});
