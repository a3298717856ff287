import { freeName, Refusal } from '../../editor/changes';
import { edited } from '../../editor/edits';
import { namesIn } from '../../editor/mentions';
import { renamed } from '../../editor/rename/mentions';
import { yamlOf } from '../../editor/yaml-text';
import { linkParts } from '../../syntax/links';
import { nameKey, sameName } from '../../syntax/names';
import { valueOfKey } from '../../syntax/yaml-tree';
import { inputsOf } from '../inputs';
import { titleOf } from '../names';
import { flowStepFor, type Addition } from '../palette';
import { keysAt, type Rewrite } from '../rewrite';
import type { Path } from '../rewrite/paths';
import { readClipboard, type Pasted } from './clipboard';
import { deleteFrom } from './flow-deletion';
import { connect, firstOutput, inputAt, inputsAt, readersOf, setLink, stepNamed } from './flow-links';
import type { Slot, StepGesture } from './gesture';

/** Gives the steps that it has made or moved. */
export function changeFlow(flow: Rewrite, gesture: StepGesture): Path[] {
  switch (gesture.kind) {
    case 'add':
      return [placed(flow, add(flow, gesture.addition, gesture.at), gesture.at)];
    case 'paste': {
      const [only, ...others] = paste(flow, gesture.text);
      return only && others.length === 0 ? [placed(flow, only, gesture.at)] : [only ?? [], ...others];
    }
    case 'move':
      return [move(flow, gesture.step, gesture.to)];
    case 'delete':
      deleteFrom(flow, gesture.steps, gesture.links ?? []);
      return [];
  }
}

function add(flow: Rewrite, addition: Addition, at: Slot | undefined): Path {
  if (addition.kind === 'end') {
    const holder = `${addition.type}s`;
    const isTaken = (name: string): unknown => stepNamed(flow, name) ?? flow.at([holder, name]);
    const path = [holder, freeName(titleOf(addition.type), isTaken)];
    flow.set(path, addition.type === 'input' ? new Map() : '');
    return path;
  }
  const [wanted, step] = flowStepFor(flow.drafts, flow.file, addition);
  const path = ['steps', freeName(wanted, (name) => stepNamed(flow, name))];
  const reader = at?.kind === 'on' && at.input[0] === 'steps' ? at.input[1] : undefined;
  const position = keysAt(flow.root, ['steps']).findIndex((name) => name === reader);
  flow.set(path, step, { levels: 1, at: position < 0 ? undefined : position });
  return path;
}

/** Links the step as the place that it was dropped on suggests. */
function placed(flow: Rewrite, step: Path, at: Slot | undefined): Path {
  const link =
    at?.kind === 'reading' ? at.link : at?.kind === 'on' ? inputAt(flow, at.input)?.written?.value : undefined;
  if (link === undefined) return step;
  const [input] = inputsAt(flow, step);
  if (input) setLink(flow, input.path, link);
  if (at?.kind !== 'on') return step;
  const output = step[0] === 'outputs' ? undefined : firstOutput(flow, String(step[1]));
  // A target takes a copy of the rows. A source joins them in the step that they go to.
  if (output !== undefined && input) setLink(flow, at.input, output);
  else if (output !== undefined) connect(flow, { kind: 'connect', link: output, step: at.input.slice(0, 2) });
  return step;
}

function move(flow: Rewrite, step: Path, to: Slot): Path {
  const name = String(step[1]);
  const giver = to.kind === 'on' ? inputAt(flow, to.input)?.written?.value : undefined;
  if (to.kind !== 'on' || giver === undefined || to.input[1] === name || sameName(linkParts(giver).step, name))
    return step;
  const [input] = inputsAt(flow, step);
  if (!input) return placed(flow, step, to);
  for (const reader of readersOf(flow, name)) {
    // The reader of one of several outputs would get the rows of all.
    if (!input.written || !sameName(reader.written?.value ?? '', name))
      throw new Refusal(`${reader.path[1]} reads ${reader.written?.value}. Delete that link first.`);
    setLink(flow, reader.path, input.written.value);
  }
  return placed(flow, step, to);
}

function paste(flow: Rewrite, text: string): Path[] {
  const written = readClipboard(text, 'map');
  if (!written.every(({ node }) => valueOfKey(node, 'type')))
    throw new Refusal('The clipboard holds no steps of a dataflow. Copy some in a diagram, or in the text.');
  const steps = withFreeNames(flow, written);
  flow.addAll(
    ['steps'],
    new Map(steps.map(({ name, node }) => [name, yamlOf(node)])),
    steps.flatMap(({ lines }) => lines),
  );
  return steps.map(({ name }) => ['steps', name]);
}

/** The pasted steps stand alone in the file while they are renamed, so that their links to each other follow. */
function withFreeNames(flow: Rewrite, pasted: readonly Pasted[]): readonly Pasted[] {
  const { drafts, file } = flow;
  const names = pasted.map(({ name }) => name);
  const present = new Set(['inputs', 'steps'].flatMap((holder) => keysAt(flow.root, [holder]).map(nameKey)));
  // Nor may a new name be one that a pasted step reads, even if there is no such step.
  const read = pasted
    .flatMap(({ node }) => inputsOf(drafts, node))
    .map(({ written }) => linkParts(written?.value ?? '').step);
  const taken = new Set([...present, ...[...names, ...read].map(nameKey)]);
  for (const [at, name] of names.entries()) {
    if (!present.has(nameKey(name))) continue;
    names[at] = freeName(name.replace(/_\d+$/, ''), (each) => taken.has(nameKey(each)));
    taken.add(nameKey(names[at]));
  }
  const alone = ['steps:', ...pasted.flatMap(({ lines }) => lines).map((line) => ` ${line}`)].join('\n');
  const edits = drafts.trying([[file, alone]], () => {
    const { mentions } = namesIn(drafts, file);
    return pasted.flatMap(({ name }, at) => {
      const own = mentions.filter(({ entity }) => entity.kind === 'step' && entity.name === name);
      return names[at] === name ? [] : (renamed(drafts, own, names[at] ?? name).edits?.get(file) ?? []);
    });
  });
  return readClipboard(edited(alone, edits).slice('steps:\n'.length), 'map');
}
