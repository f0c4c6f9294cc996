import fc from 'fast-check';

fc.configureGlobal({ seed: 20261225, numRuns: 200 });

// Frames are checked with their colours.
delete process.env.NO_COLOR;

// No test may reach a real account through a variable that happens to be set.
for (const name of Object.keys(process.env)) {
  if (/^(REFUTE|OPENROUTER|OPENAI|ANTHROPIC|GEMINI|OLLAMA|CODEX|CLAUDE|GITHUB)|^AI_AGENT$/.test(name)) {
    delete process.env[name];
  }
}
