import { oneLine, RefuteError } from '@refute/core';
import type * as Yaml from 'yaml';

const MAX_BYTES = 1_000_000;

/** A parsed file whose every value is text, so that `1e3` stays an id and `no` a word. */
export interface YamlFile {
  yaml: Pick<typeof Yaml, 'isMap' | 'isScalar' | 'isSeq'>;
  document: Yaml.Document;
  /** An alias's target, or the node itself. */
  resolve(node: unknown): unknown;
  lineOf(node: unknown): number;
  /** An error that names the file, and the line of `node`. */
  fault(node: unknown, problem: string): RefuteError;
}

export async function parseYamlFile(path: string, text: string): Promise<YamlFile> {
  if (text.length > MAX_BYTES) throw new RefuteError('input', `${path} is over the limit of 1 MB.`);
  const { default: yaml } = await import('yaml');
  const lineCounter = new yaml.LineCounter();
  const document = yaml.parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    schema: 'failsafe',
    prettyErrors: false,
    lineCounter,
  });
  const faultAt = (line: number, problem: string): RefuteError =>
    new RefuteError('input', `${path}, line ${line}: ${oneLine(problem, 400)}`);
  const lineOf = (node: unknown): number =>
    lineCounter.linePos((yaml.isNode(node) && node.range?.[0]) || 0).line;
  const fault = (node: unknown, problem: string): RefuteError => faultAt(lineOf(node), problem);

  const [error] = document.errors;
  if (error)
    throw faultAt(lineCounter.linePos(error.pos[0]).line, `This is not valid YAML. ${error.message}.`);
  const resolve = (node: unknown): unknown => {
    if (!yaml.isAlias(node)) return node;
    const target = node.resolve(document);
    if (!target) throw fault(node, `Put "*${node.source}" in quotes.`);
    return target;
  };
  return { yaml, document, resolve, lineOf, fault };
}
