import { adversarializeCommand } from './adversarialize.js';
import type { CommandDefinition } from './definition.js';
import { dismissCommand } from './dismiss.js';
import { doctorCommand } from './doctor.js';
import { initCommand } from './init.js';
import { reviewCommand } from './review.js';
import { showCommand } from './show.js';
import { sparCommand } from './spar.js';
import { stopHookCommand } from './stop-hook.js';
import { verifyCommand } from './verify.js';

/** In the order of the help. */
export const SUBCOMMANDS: CommandDefinition[] = [
  reviewCommand,
  verifyCommand,
  sparCommand,
  adversarializeCommand,
  showCommand,
  dismissCommand,
  initCommand,
  stopHookCommand,
  doctorCommand,
];
