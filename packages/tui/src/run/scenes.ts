// Which scene a run gets, and what it leaves behind in the scrollback.
import { count } from '@refute/core';
import { banner, briefEntry, type Room } from '../layout/parts.js';
import { failureLines } from '../rows/failure-lines.js';
import { debateScene, doubtLines, roundLines } from './debate-scene.js';
import { manyScene } from './many-scene.js';
import { panelScene } from './panel-scene.js';
import { pipelineLines, pipelineScene } from './pipeline-scene.js';
import { reviewScene } from './review-scene.js';
import type { Milestone, RunProgress } from './run-progress.js';

function sceneOf({ command, total }: RunProgress): 'panel' | 'many' | 'debate' | 'pipeline' | 'review' {
  if (command === 'review') return 'review';
  if (command === 'spar') return 'debate';
  if (command === 'adversarialize') return 'pipeline';
  return command === 'panel' && total === 1 ? 'panel' : 'many';
}

export function sceneLines(progress: RunProgress, room: Room, now: number): string[] {
  const scene = sceneOf(progress);
  if (scene === 'many') return manyScene(progress, room, now);
  if (scene === 'review') return reviewScene(progress, room, now);
  if (scene === 'debate') return debateScene(progress, room, now);
  const [target] = progress.open.values();
  return target ? (scene === 'panel' ? panelScene : pipelineScene)(target, room, now) : [];
}

export function milestoneLines(progress: RunProgress, milestone: Milestone, width: number): string[] {
  const { command, total } = progress;
  const scene = sceneOf(progress);
  switch (milestone.kind) {
    case 'start': {
      const isSingle = scene !== 'many' && scene !== 'debate';
      const size = isSingle ? '' : ` · ${count(total, command === 'panel' ? 'target' : 'finding')}`;
      return ['', banner(command + size, width)];
    }
    case 'entry':
      if (scene !== 'many') return [];
      return [
        ...(milestone === progress.milestones[1] ? [''] : []),
        ...briefEntry(milestone.entry, width),
        ...failureLines(milestone.failed, width),
      ];
    case 'pipeline':
      return pipelineLines(milestone.target, width);
    case 'round':
      return roundLines(milestone.target, width);
    case 'doubt':
      return doubtLines(milestone.title, milestone.state, width);
  }
}
