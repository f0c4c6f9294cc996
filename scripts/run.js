// Installs the dependencies if need be, then runs the tool named in the arguments.
import { ensureInstalled, runTool } from './tools.js';

ensureInstalled();
process.exitCode = runTool(process.argv.slice(2), 'inherit');
