/**
 * Scripted debaters, as a function of `describeCall`. The synthesis gives `syntheses` in turn and then upholds;
 * `audit` gives the verdict on an id, or nothing to skip it.
 */
export function debaters({ syntheses = [], audit = () => 'GENUINE' } = {}) {
  const left = [...syntheses];
  return ({ schema, ids }) => {
    const speech = { lookups: [], explanation: `The ${schema} speaks.`, citation: null, leads: [] };
    if (schema === 'synthesis') return { ...speech, verdict: 'UPHELD', ...left.shift() };
    if (schema !== 'audit') return { ...speech, stance: 'defend' };
    return { audit: ids.map((id) => ({ id, rationale: 'Traced.', risk: 'LOW', verdict: audit(id) })) };
  };
}
