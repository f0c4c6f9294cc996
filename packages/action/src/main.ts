import { setFailed, setOutput } from '@actions/core';
import { renderMarkdown, toRefuteError } from '@refute/core';
import { writeJobSummary } from './publish/save-result.js';
import { runAction } from './run-action.js';
import { maskSecrets } from './secrets.js';
import { logLine } from './step/log.js';

const redact = maskSecrets(process.env);
try {
  const failure = await runAction(process.env, redact);
  if (failure) setFailed(logLine(failure));
} catch (error) {
  // A workflow that is set up wrongly fails even when it does not block: green would hide that nothing runs.
  const reason = logLine(redact(toRefuteError(error).message));
  setOutput('outcome', 'inconclusive');
  setFailed(reason);
  await writeJobSummary(
    renderMarkdown([
      { kind: 'heading', level: 2, text: 'INCONCLUSIVE: refute could not run' },
      { kind: 'text', text: reason },
    ]),
  );
}
