import type { Drafts } from '../editor/drafts';
import { PROJECT_FILE } from '../project/object-files';
import type { Diagram } from './diagram';
import { drawFlow } from './draw-flow';
import { drawJob } from './draw-job';
import { drawVault } from './draw-vault';
import { Problems } from './problems';

/** It shows what it can of a broken file. */
export function diagramOf(drafts: Drafts, file: string): Diagram | undefined {
  const object = drafts.sources.objectIn(file);
  if (!object && file !== PROJECT_FILE) return undefined;
  const problems = new Problems(drafts, file);
  const of = object?.kind ?? 'project';
  const parts =
    of === 'dataflow' || of === 'container'
      ? ({ kind: 'flow', ...drawFlow(drafts, file, problems) } as const)
      : of === 'job' || of === 'workflow'
        ? ({ kind: 'job', lane: drawJob(drafts, file, problems) } as const)
        : of === 'vault'
          ? ({ kind: 'flow', ...drawVault(drafts, file, problems) } as const)
          : ({ kind: 'form' } as const);
  const isWellFormed = drafts.sources.tree(file).wellFormed;
  return { ...parts, name: object?.name ?? 'Project', of, problems: problems.take(), isWellFormed };
}
