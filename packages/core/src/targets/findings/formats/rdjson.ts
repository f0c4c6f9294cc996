import { textOf } from '../../../json.js';
import { dig, type JsonFormat, listOf, locationOf } from '../format.js';

/** reviewdog's format: a list under `diagnostics`, or one diagnostic a line. Biome's JSON is nearly the same. */
export const rdjson: JsonFormat = {
  name: 'rdjson',
  read(document) {
    const fits = (entry: unknown): unknown =>
      typeof dig(entry, 'message') === 'string' && !dig(entry, 'title');
    const diagnostics =
      listOf(dig(document, 'diagnostics'), (entry) => fits(entry) && !entry.file) ??
      listOf(
        [document],
        (entry) => fits(entry) && dig(entry, 'location', 'path') && dig(entry, 'location', 'range'),
      );
    return diagnostics?.map((entry) => ({
      title: textOf(entry.message),
      location: locationOf(
        dig(entry, 'location', 'path'),
        dig(entry, 'location', 'range', 'start', 'line') ?? dig(entry, 'location', 'start', 'line'),
      ),
      severity: severityOf(entry.severity ?? dig(document, 'severity')),
      rule: textOf(dig(entry, 'code', 'value') ?? entry.category),
      original: entry,
    }));
  },
};

/** Protocol buffers write a severity by its name or by its number. */
function severityOf(value: unknown): string | undefined {
  return typeof value === 'number' ? ['', 'ERROR', 'WARNING', 'INFO'][value] : textOf(value);
}
