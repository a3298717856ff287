import type { Drafts } from '../editor/drafts';
import { endOf, withComment } from '../editor/yaml-edits';
import { JOB_STEP_KINDS } from '../project/definitions/job-steps';
import { entryOfKey, itemsIn, textOfKey, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import type { JobNode, Lane } from './diagram';
import { KIND_ICONS } from './icons';
import type { Problems } from './problems';
import { BLANK, idOf, textOf, type Path } from './rewrite/paths';

export type JobStepKind = keyof typeof JOB_STEP_KINDS;

/** How each kind of step looks, and what a new one says. */
export const JOB_STEP_LOOKS: Readonly<Record<JobStepKind, { name: string; icon: string; starter: string }>> = {
  run: { name: 'Run', icon: 'play', starter: 'run:' },
  script: { name: 'Script', icon: 'code', starter: 'script:' },
  if: { name: 'If', icon: 'git-branch', starter: '{ if, then }' },
  while: { name: 'While', icon: 'refresh', starter: '{ while, do }' },
  parallel: { name: 'Parallel', icon: 'three-bars', starter: 'parallel:' },
  try: { name: 'Try', icon: 'shield', starter: '{ try, catch: [{ do }] }' },
  steps: { name: 'Steps', icon: 'group-by-ref-type', starter: 'steps:' },
};

const KINDS = Object.keys(JOB_STEP_KINDS) as JobStepKind[];
const LANES: Readonly<Partial<Record<JobStepKind, readonly string[]>>> = {
  steps: ['steps'],
  parallel: ['parallel'],
  if: ['then', 'else'],
  while: ['do'],
  try: ['try', 'finally'],
};

export function drawJob(drafts: Drafts, file: string, problems: Problems): Lane {
  const text = drafts.text(file);
  const drawLane = (holder: YamlNode, key: string, from: Path, address: string, label = key): Lane => {
    const path = [...from, key];
    const items = itemsIn(valueOfKey(holder, key) ?? BLANK);
    return { key, label, path, steps: items.map((item, at) => drawStep(item, [...path, at], `${address}/${at}`)) };
  };
  const drawStep = (step: YamlNode, path: Path, address: string): JobNode => {
    const kind = KINDS.find((key) => entryOfKey(step, key));
    const said = (key = ''): string => textOfKey(step, key)?.value.trim() ?? '';
    const lanes = (kind && LANES[kind]?.map((key) => drawLane(step, key, path, `${address}/${key}`))) ?? [];
    const catches = itemsIn(valueOfKey(step, 'catch') ?? BLANK);
    // A try without one has a lane to begin it in.
    const handlers = (kind !== 'try' ? [] : catches.length > 0 ? catches : [BLANK]).map((handler, at) => {
      const errors = itemsIn(valueOfKey(handler, 'errors') ?? BLANK).map(textOf);
      const label = catches.length > 0 ? `catch ${errors.join(', ') || 'all'}` : 'new catch';
      return { ...drawLane(handler, 'do', [...path, 'catch', at], `${address}/catch/${at}`, label), key: 'catch' };
    });
    const callee = kind === 'run' ? drafts.sources.find('runnable', said('run')) : undefined;
    const span = { start: step.span.start, end: withComment(text, Math.max(step.span.start, endOf(step, text))) };
    const looks = kind ? JOB_STEP_LOOKS[kind] : { name: 'Step', icon: 'question' };
    const firstLine = /^[ \t]*([^\s#].*)/m.exec(said(kind))?.[1] ?? '';
    return {
      id: idOf(path),
      path,
      address,
      type: kind ?? '',
      name: (kind === 'run' && said('run')) || looks.name,
      icon: callee ? KIND_ICONS[callee.kind] : looks.icon,
      detail: kind === 'run' ? (callee?.kind ?? '') : firstLine,
      description: said('description') || undefined,
      bypass: said('bypass') || undefined,
      head: entryOfKey(step, kind ?? '')?.key.span ?? span,
      span,
      opens: callee?.file,
      lanes: lanes.toSpliced(1, 0, ...handlers),
      problems: problems.take(span),
    };
  };
  return drawLane(drafts.root(file), 'steps', [], '');
}
