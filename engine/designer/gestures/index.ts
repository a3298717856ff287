import { Refusal } from '../../editor/changes';
import type { Drafts } from '../../editor/drafts';
import { lineEndOf } from '../../editor/yaml-text';
import { Rewrite } from '../rewrite';
import { isWithin, type Path } from '../rewrite/paths';
import { connect } from './flow-links';
import { changeFlow } from './flow-steps';
import { changeForm } from './form';
import type { Gesture, Outcome } from './gesture';
import { changeJob } from './job-steps';
import { changeMapping } from './mapping';

/** It throws a refusal that says why a gesture cannot be made. */
export function perform(drafts: Drafts, file: string, gesture: Gesture): Outcome {
  switch (gesture.kind) {
    case 'add':
    case 'paste':
    case 'move':
    case 'delete': {
      const kind = drafts.sources.objectIn(file)?.kind;
      if (kind === 'job' || kind === 'workflow') return Rewrite.of(drafts, file, (job) => changeJob(job, gesture));
      if (kind !== 'dataflow' && kind !== 'container') throw new Refusal('This file has no steps.');
      return Rewrite.of(drafts, file, (flow) => changeFlow(flow, gesture));
    }
    case 'connect':
      return Rewrite.of(drafts, file, (flow) => connect(flow, gesture));
    case 'map':
    case 'unmap':
    case 'rename column':
    case 'map by name':
      return changeMapping(drafts, file, gesture);
    default:
      return changeForm(drafts, file, gesture);
  }
}

/** The steps as they are written, so that they can be pasted into the text too. */
export function copied(drafts: Drafts, file: string, steps: readonly Path[]): string {
  const end = lineEndOf(drafts.text(file));
  return Rewrite.of(drafts, file, (rewrite) =>
    steps
      .filter((path) => path[0] === 'steps' && !steps.some((other) => other !== path && isWithin(path, other)))
      .toSorted((a, b) => (rewrite.at(a)?.span.start ?? 0) - (rewrite.at(b)?.span.start ?? 0))
      .flatMap((path) => rewrite.linesAt(path).map((line) => line + end))
      .join(''),
  ).result;
}
