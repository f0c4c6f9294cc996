import { expect, it } from 'vitest';
import { parseVerdict } from '../index.js';

it('takes a reply with a raw newline in a string and trailing commas, and leaves the text as it is', () => {
  const reply = `{"explanation": "One,]\n\ttwo \\"", "severity": "none", "refuted": false, "confidence": 0.9,
    "killShot": "", "lookups": [],\n}`;
  expect(parseVerdict(reply)).toMatchObject({ refuted: false, explanation: 'One,]\n\ttwo "' });
});
