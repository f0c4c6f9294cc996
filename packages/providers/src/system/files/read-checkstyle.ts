import { type FindingSet, LIMITS, oneLine, parseFindings, RefuteError } from '@refute/core';

/** Checkstyle's files hold errors, which hold nothing. */
const MAX_DEPTH = 10;

export function isCheckstyle(text: string): boolean {
  return /^\s*(?:<[?!][^>]*>\s*){0,5}<checkstyle[\s/>]/.test(text.slice(0, 10_000));
}

/** Checkstyle XML, which many linters write. The parser expands no entities of a document's own. */
export async function readCheckstyle(text: string): Promise<FindingSet> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser();
  const findings: object[] = [];
  const errors: string[] = [];
  let file: string | undefined;
  let depth = 0;
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) parser.fail('it is nested too deeply.');
    if (name === 'file') file = attributes.name;
    if (name === 'exception') errors.push(`${file ?? 'a file'} could not be checked`);
    if (name !== 'error') return;
    const { message, line, severity, source } = attributes;
    if (findings.push({ message, file, line, severity, rule: source }) > LIMITS.findings) {
      throw new RefuteError(
        'input',
        'The input is over the limit of 10,000 findings. Split it into several runs.',
      );
    }
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    if (name === 'file') file = undefined;
  });
  parser.on('error', ({ message }) => {
    throw new RefuteError(
      'input',
      `The findings are broken XML, at ${oneLine(message, 100)} Make the file again.`,
    );
  });
  parser.write(text.trimStart()).close();
  return { ...parseFindings(JSON.stringify({ findings, errors })), format: 'checkstyle' };
}
