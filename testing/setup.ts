import fc from 'fast-check';

fc.configureGlobal({ seed: 20261225, numRuns: 200 });

// No test may reach a real account through a variable that happens to be set, and frames need their colours.
for (const name of Object.keys(process.env)) {
  if (
    /^(REFUTE|OPENROUTER|OPENAI|ANTHROPIC|GEMINI|OLLAMA|CODEX|CLAUDE|GITHUB)|^(AI_AGENT|NO_COLOR)$/.test(name)
  ) {
    delete process.env[name];
  }
}
