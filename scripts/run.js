// Installs and builds what is stale, then runs the tool named in the arguments, if any.
import { ensureBuilt, runTool } from './bootstrap.js';

ensureBuilt();
const command = process.argv.slice(2);
if (command.length > 0) process.exitCode = runTool(command, 'inherit');
