import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { homeFolder } from '../../system/files/user-folders.js';
import type { Environment } from '../common/provider.js';
import type { AgentCall } from './agent.js';
import { type CodexConfig, codexHome, configArgs } from './codex-config.js';

const ISOLATION = ['--ephemeral', '--skip-git-repo-check', '--ignore-user-config', '--ignore-rules'];
// Without the last, a refused connection is retried for ever.
const FEATURES_OFF = ['hooks', 'plugins', 'apps', 'image_generation', 'unbounded_connection_retries'];
const SETTINGS = {
  approval_policy: 'never',
  project_doc_max_bytes: 0,
  project_root_markers: [],
  web_search: 'disabled',
  'agents.enabled': false,
  'analytics.enabled': false,
  'skills.include_instructions': false,
  'skills.bundled.enabled': false,
};
const ROLE_FLAGS = {
  client: ['-s', 'read-only', '--disable', 'shell_tool', '--disable', 'view_image'],
  writer: [
    ...['-s', 'workspace-write'],
    ...configArgs({
      'sandbox_workspace_write.exclude_slash_tmp': true,
      'sandbox_workspace_write.exclude_tmpdir_env_var': true,
    }),
  ],
};

export async function codexCommand(
  call: AgentCall,
  config: CodexConfig,
  env: Environment,
): Promise<string[]> {
  const systemFile = join(call.filesDir, 'system.md');
  const schemaFile = join(call.filesDir, 'schema.json');
  await writeFile(systemFile, call.system);
  await writeFile(schemaFile, JSON.stringify(call.schema));
  const skills = call.prompt.includes('$') ? await skillFiles(call.cwd, env) : [];
  const settings = {
    ...config.settings,
    ...SETTINGS,
    // `$name` in a prompt loads that skill, and no switch turns them all off.
    'skills.config': skills.map((path) => ({ path, enabled: false })),
    // Keeps the key from a writer's commands.
    shell_environment_policy: { ignore_default_excludes: false, exclude: config.variables },
    // A writer keeps the program's own instructions, which teach it its tools.
    ...(call.role === 'writer'
      ? { developer_instructions: call.system }
      : { model_instructions_file: systemFile }),
  };
  return [
    ...['exec', '--json', ...ISOLATION, ...FEATURES_OFF.flatMap((feature) => ['--disable', feature])],
    ...configArgs(settings),
    ...(call.model ? ['-m', call.model] : []),
    ...['--output-schema', schemaFile, ...ROLE_FLAGS[call.role], '-'],
  ];
}

async function skillFiles(cwd: string, env: Environment): Promise<string[]> {
  const homes = [join(cwd, '.agents'), join(cwd, '.codex'), join(homeFolder(env), '.agents'), codexHome(env)];
  const found = [...homes, '/etc/codex'].map((home) =>
    glob('**/SKILL.md', { cwd: join(home, 'skills'), absolute: true, deep: 8, caseSensitiveMatch: false }),
  );
  return (await Promise.all(found)).flat();
}
