import { Refusal } from '../../editor/changes';
import { indented, keys, yamlOf, type Yaml } from '../../editor/yaml-text';
import { JOB_STEP_KINDS } from '../../project/definitions/job-steps';
import { valueOfKey } from '../../syntax/yaml-tree';
import { jobStepFor } from '../palette';
import { countAt, keysAt, type Rewrite } from '../rewrite';
import { BLANK, idOf, isInFlow, isWithin, type Path } from '../rewrite/paths';
import { readClipboard } from './clipboard';
import type { Slot, StepGesture } from './gesture';

interface Step {
  readonly value: Yaml;
  readonly lines?: readonly string[];
}

const AT_THE_END: Slot = { kind: 'into', list: ['steps'] };

/** Gives the steps that it has made or moved. */
export function changeJob(job: Rewrite, gesture: StepGesture): Path[] {
  switch (gesture.kind) {
    case 'add':
      return put(job, [{ value: jobStepFor(job.drafts, gesture.addition) }], gesture.at);
    case 'paste': {
      const pasted = readClipboard(gesture.text, 'list');
      if (!pasted.every(({ node }) => Object.keys(JOB_STEP_KINDS).some((key) => valueOfKey(node, key))))
        throw new Refusal('The clipboard holds no steps of a job. Copy some in a diagram, or in the text.');
      return put(
        job,
        pasted.map(({ node, lines }) => ({ value: yamlOf(node), lines })),
        gesture.at,
      );
    }
    case 'move':
      return [move(job, gesture.step, gesture.to)];
    case 'delete': {
      const startOf = (path: Path): number => job.at(path)?.span.start ?? 0;
      for (const step of gesture.steps.toSorted((a, b) => startOf(b) - startOf(a))) job.remove(step);
      return [];
    }
  }
}

function put(job: Rewrite, steps: readonly Step[], slot: Slot = AT_THE_END): Path[] {
  const [list, first] = placeOf(job, slot);
  return steps.map(({ value, lines }, at) => {
    job.insert(list, first + at, value, { lines });
    if (lines) keepComments(job, [...list, first + at], lines);
    return [...list, first + at];
  });
}

/** A parallel branch of one step becomes a list of steps, to have another before or after it. */
function placeOf(job: Rewrite, slot: Slot): [list: Path, index: number] {
  if (slot.kind === 'into') {
    if (slot.list.at(-3) === 'catch') beginCatch(job, slot.list.slice(0, -3));
    return [slot.list, countAt(job.root, slot.list)];
  }
  if (!('step' in slot)) return placeOf(job, AT_THE_END);
  const [list, index] = [slot.step.slice(0, -1), Number(slot.step.at(-1))];
  const offset = slot.kind === 'after' ? 1 : 0;
  if (list.at(-1) !== 'parallel') return [list, index + offset];
  const { value, lines = [] } = stepAt(job, slot.step);
  job.insert(list, index + 1, keys({ steps: [value] }), { lines: ['- steps:', ...indented(lines, 4)] });
  keepComments(job, [...list, index + 1], lines);
  job.remove(slot.step, true);
  return [[...slot.step, 'steps'], offset];
}

function beginCatch(job: Rewrite, step: Path): void {
  const catches = [...step, 'catch'];
  if (!job.at(catches)) job.set(catches, '', { at: keysAt(job.root, step).indexOf('try') + 1 });
  if (countAt(job.root, catches) === 0) job.insert(catches, 0, keys({ do: '' }));
}

function move(job: Rewrite, from: Path, to: Slot): Path {
  const target = 'step' in to ? to.step : 'list' in to ? to.list : from;
  const isLast = 'list' in to && idOf(from) === idOf([...to.list, countAt(job.root, to.list) - 1]);
  if (isLast || isWithin(target, from)) return from;
  const step = stepAt(job, from);
  job.remove(from, true);
  // What stood after it in its list has moved up.
  const depth = from.length - 1;
  const isLater = isWithin(target, from.slice(0, depth)) && Number(target[depth]) > Number(from[depth]);
  const shifted = isLater ? target.with(depth, Number(target[depth]) - 1) : target;
  return put(job, [step], 'step' in to ? { ...to, step: shifted } : { kind: 'into', list: shifted })[0] ?? from;
}

function stepAt(job: Rewrite, path: Path): Step {
  const node = job.at(path) ?? BLANK;
  keepComments(job, path, [job.text.slice(node.span.start, node.span.end)]);
  return { value: yamlOf(node), lines: job.linesAt(path) };
}

/** Between brackets a step is written anew, on one line. */
function keepComments(job: Rewrite, path: Path, lines: readonly string[]): void {
  if (isInFlow(job.root, path, job.text) && lines.some((line) => /(^|\s)#/.test(line)))
    throw new Refusal('That list stands in brackets, where the step would lose its comments. Move it in the text.');
}
