// GitHub's own OpenAPI description (MIT), from its npm package. That is 400 MB installed, so it is no
// dependency: two files are taken from its tarball, once.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Ajv from 'ajv';
import { CACHE } from '../install.js';

const VERSION = '24.0.0';
const FOLDER = join(CACHE, `github-openapi-${VERSION}`);
/** The hosted service, and the oldest Enterprise Server that is described. */
export const PRODUCTS = ['api.github.com', 'ghes-3.17'];
const run = promisify(execFile);

export async function fetchDescriptions() {
  if (existsSync(FOLDER)) return;
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, 'packing-'));
  const { stdout } = await run('npm', ['pack', '--silent', `@octokit/openapi@${VERSION}`], { cwd });
  await run('tar', ['xzf', stdout.trim(), ...PRODUCTS.map((name) => `package/generated/${name}.json`)], {
    cwd,
  });
  renameSync(join(cwd, 'package/generated'), FOLDER);
  rmSync(cwd, { recursive: true });
}

/** Gives a function that lists what is wrong with a call to `githubServer`, and with its answer. */
export function apiChecker(product) {
  const api = JSON.parse(readFileSync(join(FOLDER, `${product}.json`), 'utf8'));
  // GitHub gives an outdated comment a null line, which its description leaves out.
  api.components.schemas['pull-request-review-comment'].properties.line.nullable = true;
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  );
  const follow = (node) =>
    node?.$ref
      ? follow(
          node.$ref
            .split('/')
            .slice(1)
            .reduce((at, key) => at[key], api),
        )
      : node;

  /** The schema without references, and closed: a field that it does not name is a mistake. */
  function inline(node, { partial }, depth = 0) {
    const { type, nullable, properties, required, items, enum: choices } = follow(node);
    const below = (child) => (depth < 4 ? inline(child, { partial }, depth + 1) : {});
    return {
      ...(type && { type: nullable ? [type, 'null'] : type }),
      ...(choices && { enum: choices }),
      ...(items && { items: below(items) }),
      ...(required && !partial && { required }),
      ...(properties && {
        properties: Object.fromEntries(
          Object.entries(properties).map(([name, child]) => [name, below(child)]),
        ),
        additionalProperties: false,
      }),
    };
  }

  function faults(what, schema, value, { partial = false, coerceTypes = false } = {}) {
    const validate = new Ajv({ strict: false, allErrors: true, coerceTypes }).compile(
      inline(schema, { partial }),
    );
    if (validate(value)) return [];
    return validate.errors.map(
      ({ instancePath, message, params }) => `${what}${instancePath} ${message} ${JSON.stringify(params)}`,
    );
  }

  return ({ id, method, url, body, reply }) => {
    const operation = operations.find(({ operationId }) => operationId === id);
    const pattern = new RegExp(`^${operation.path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
    const match = method === operation.method && pattern.exec(url.pathname.replace(/^\/api\/v3/, ''));
    if (!match) return [`${method} ${url.pathname} is not ${operation.method} ${operation.path}`];

    const declared = (operation.parameters ?? []).map(follow);
    const parameters = {
      properties: Object.fromEntries(declared.map(({ name, schema }) => [name, schema])),
      required: declared.filter(({ required }) => required).map(({ name }) => name),
    };
    const given = { ...match.groups, ...Object.fromEntries(url.searchParams) };
    const jsonOf = (message) => follow(message)?.content['application/json'].schema;
    const status = reply.status ?? 200;
    const isAnswer = status < 300 && reply.body !== undefined;
    return [
      ...faults(`${id} parameters`, parameters, given, { coerceTypes: true }),
      ...(operation.requestBody ? faults(`${id} body`, jsonOf(operation.requestBody), body) : []),
      ...(operation.responses[status] ? [] : [`${id} never answers ${status}`]),
      // The stand-in sends only the fields that matter.
      ...(isAnswer
        ? faults(`${id} answer`, jsonOf(operation.responses[status]), reply.body, { partial: true })
        : []),
    ];
  };
}
