import { Refusal } from '../../editor/changes';
import { notesOfKind } from '../../editor/drafts';
import { requalifying } from '../../editor/links';
import { linkParts, qualifierOf } from '../../syntax/links';
import { nameKey, sameName } from '../../syntax/names';
import { furtherInput, inputsOf, type Input } from '../inputs';
import { keysAt, type Rewrite } from '../rewrite';
import { entryAt, idOf, isWithin, type Path } from '../rewrite/paths';
import type { LinkGesture } from './gesture';

/** The inputs of a step, or the one of a container's output, with their paths from the top of the file. */
export function inputsAt(flow: Rewrite, step: Path): Input[] {
  const node = flow.at(step);
  if (!node) return [];
  const written = node.kind === 'text' && node.value !== '' ? node : undefined;
  const inputs = step[0] === 'outputs' ? [{ path: [], extent: [], role: '', written }] : inputsOf(flow.drafts, node);
  return inputs.map((each) => ({ ...each, path: [...step, ...each.path], extent: [...step, ...each.extent] }));
}

export function inputAt(flow: Rewrite, path: Path): Input | undefined {
  return inputsAt(flow, path.slice(0, 2)).find((each) => idOf(each.path) === idOf(path));
}

export function allInputs(flow: Rewrite): Input[] {
  return ['steps', 'outputs'].flatMap((holder) =>
    keysAt(flow.root, [holder]).flatMap((name) => inputsAt(flow, [holder, name])),
  );
}

export function readersOf(flow: Rewrite, step: string): Input[] {
  return allInputs(flow).filter(({ written }) => written && sameName(linkParts(written.value).step, step));
}

/** The output that a reader gets unless it chooses one. A target has none. */
export function firstOutput(flow: Rewrite, step: string): string | undefined {
  const bound = notesOfKind(flow.drafts.notes(flow.file), 'binds').find((each) => sameName(each.step.value, step));
  if (!bound || bound.isFaulty) return step;
  const [first] = bound.outputs;
  return first && (first.name === undefined ? step : `${step}.${first.name}`);
}

export function connect(flow: Rewrite, { link, step, input, leaves }: LinkGesture): void {
  const node = flow.at(step);
  const inputs = inputsAt(flow, step);
  const isKnown = ({ written }: Input): boolean =>
    written !== undefined && stepNamed(flow, linkParts(written.value).step) !== undefined;
  const further = node && furtherInput(node);
  const path =
    input ?? inputs.find((each) => !isKnown(each))?.path ?? (further && [...step, ...further]) ?? inputs[0]?.path;
  if (!path) throw new Refusal(`${step[1]} reads no other step.`);
  if (leaves && (idOf(leaves) === idOf(path) || (!input && isWithin(leaves, step)))) return;
  const isRead = inputs.some(({ written }) => written && sameName(written.value, link));
  if (isRead && !input && step[0] === 'steps') throw new Refusal(`${step[1]} already reads ${link}.`);
  const displaced = leaves && isWithin(leaves, step) ? inputAt(flow, path)?.written?.value : undefined;
  // Within one step the two links change places, and the expressions still mean the same columns.
  if (leaves && displaced !== undefined) {
    flow.set(path, link);
    return flow.set(leaves, displaced);
  }
  setLink(flow, path, link);
  if (leaves) disconnect(flow, leaves);
}

/** The step's expressions follow, where they name the link that it read before. */
export function setLink(flow: Rewrite, input: Path, link: string): void {
  const step = input.slice(0, 2);
  const [reader, old] = [entryAt(flow.root, step), inputAt(flow, input)?.written];
  if (step[0] === 'steps' && feeds(flow, String(step[1]), linkParts(link).step))
    throw new Refusal(`${link} gets its rows from ${step[1]}, so that link would make a cycle.`);
  if (reader && old) flow.apply(requalifying(flow.drafts, flow.file, old.span, reader, qualifierOf(link)));
  const [, , key, position, kind] = input;
  if (typeof position === 'number' && kind !== undefined && !flow.at(input.slice(0, -1)))
    return flow.insert(input.slice(0, -2), position, new Map([[String(kind), link]]));
  // `from` reads best right after the type.
  if (key === 'from' && !flow.at([...step, key]))
    return flow.set([...step, key], position === undefined ? link : [link], { at: 1 });
  flow.set(input, link);
}

/** A join goes with its link. */
export function disconnect(flow: Rewrite, input: Path): void {
  const { extent } = inputAt(flow, input) ?? {};
  if (!extent) return;
  if (extent[0] === 'outputs') return flow.set(extent, '');
  flow.remove(extent);
  const holder = flow.at(extent.slice(0, -1));
  const isEmpty = holder?.kind === 'text' || (holder?.kind === 'list' ? holder.items : holder?.entries)?.length === 0;
  if (extent.length > 3 && isEmpty) flow.remove(extent.slice(0, -1));
}

/** The path of a step, or of a container's input. */
export function stepNamed(flow: Rewrite, name: string): Path | undefined {
  return ['inputs', 'steps']
    .flatMap((holder) => keysAt(flow.root, [holder]).map((key) => [holder, key]))
    .find(([, key = '']) => sameName(key, name));
}

function feeds(flow: Rewrite, giver: string, reader: string): boolean {
  const reached = new Set([nameKey(reader)]);
  for (const name of reached) {
    for (const { written } of inputsAt(flow, stepNamed(flow, name) ?? ['']))
      if (written) reached.add(nameKey(linkParts(written.value).step));
  }
  return reached.has(nameKey(giver));
}
