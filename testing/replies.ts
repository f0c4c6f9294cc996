// What a scripted model answers.

export const holds = (extra = {}) => ({
  explanation: 'No flaw found.',
  abstain: false,
  severity: 'none',
  refuted: false,
  confidence: 0.9,
  killShot: '',
  citation: null,
  ...extra,
});

export const objects = (extra = {}) =>
  holds({
    explanation: 'Two is prime and even.',
    severity: 'major',
    refuted: true,
    confidence: 0.7,
    killShot: '2 is an even prime.',
    ...extra,
  });

export const abstains = () => holds({ explanation: 'This lens has no bearing.', abstain: true });

/** The same ruling on every item. */
export const rules = (ids, verdict, extra = {}) => ({
  lookups: [],
  rulings: ids.map((id) => ({ id, rationale: `Ruled ${verdict}.`, verdict, citation: null, ...extra })),
  leads: [],
});

/** The text that an examiner's prompt gives for one item. */
export const itemText = (prompt, id) => prompt.split(`Item ${id}:`)[1].split('</item-')[0];
