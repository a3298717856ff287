import { followedBy, Refusal, textsAfter } from '../../editor/changes';
import type { Drafts } from '../../editor/drafts';
import { rename } from '../../editor/rename';
import { isFlow } from '../../editor/spots';
import { writtenName } from '../../syntax/expression-parser';
import { findNamed, looseKey, sameName } from '../../syntax/names';
import { itemsIn } from '../../syntax/yaml-tree';
import { mappingsOf, type Mapping } from '../mapping';
import { countAt, keysAt, Rewrite } from '../rewrite';
import { BLANK, entryAt, idOf, type Path } from '../rewrite/paths';
import { remove, setField } from './form';
import type { MappingGesture, Outcome } from './gesture';

export function changeMapping(drafts: Drafts, file: string, gesture: MappingGesture): Outcome {
  const { path } = gesture;
  if (gesture.kind === 'rename column') return renameColumn(drafts, file, path, gesture.column, gesture.name.trim());
  return Rewrite.of(drafts, file, (flow) => {
    if (gesture.kind === 'map by name') mapByName(flow, path);
    else if (gesture.kind === 'unmap') unmap(flow, path, gesture.columns);
    else for (const [name, expression] of gesture.columns) map(flow, path, name, expression);
  });
}

function mappingAt(flow: Rewrite, path: Path): Mapping {
  const { drafts, file } = flow;
  const found = mappingsOf(drafts, file, path.slice(0, 2), drafts.notes(file)).find(
    (each) => idOf(each.path) === idOf(path),
  );
  if (!found) throw new Refusal('That step has changed meanwhile.');
  return found;
}

/** Gives an output column its expression, and adds the column if it is new. It gives the expression's path. */
export function map(flow: Rewrite, path: Path, name: string, expression: string): Path {
  const mapping = mappingAt(flow, path);
  const [select, old] = [flow.at([...path, 'select']), findNamed(mapping.outputs, name)];
  const isOwnName = expression === '' || sameName(expression, writtenName(name));
  if (!select) {
    const renamed = old ? undefined : mapping.outputs.find((column) => sameName(String(column.path.at(-1)), name));
    if (renamed) throw new Refusal(`'${name}' is renamed to '${renamed.name}' here. Give the new column another name.`);
    const dropped = old ? -1 : positionIn(flow, [...path, 'drop'], name);
    if (dropped >= 0) remove(flow, [...path, 'drop', dropped]);
    const at = old?.path ?? [...path, 'add', name];
    const isPassed =
      isOwnName && at.at(-1) === (old?.name ?? name) && findNamed(mapping.inputs[0]?.columns ?? [], name);
    if (isPassed) remove(flow, at);
    else write(flow, at, isOwnName && !old ? '' : expression);
    return at;
  }
  if (select.kind !== 'map' && mapping.outputs.length > 0) {
    const isInput = mapping.inputs.some(({ columns }) => findNamed(columns, name)?.expression === expression);
    if (!old && isInput) {
      flow.insert([...path, 'select'], mapping.outputs.length, isOwnName ? name : expression);
      return [...path, 'select', mapping.outputs.length];
    }
    spellOut(flow, mapping);
  }
  const at = [...path, 'select', old?.name ?? name];
  write(flow, at, isOwnName ? '' : expression);
  return at;
}

function write(flow: Rewrite, path: Path, expression: string): void {
  // The key first, so that it gets its place among the step's keys.
  if (!flow.at(path)) setField(flow, path, expression || 'null');
  flow.set(path, expression);
}

/** Makes a mapping of a list of columns. */
function spellOut(flow: Rewrite, { path, outputs }: Mapping): void {
  const select = [...path, 'select'];
  const list = flow.at(select) ?? BLANK;
  if (/\s#/.test(flow.text.slice(list.span.start, list.span.end)))
    throw new Refusal(
      "To have an expression, 'select' has to become a mapping and would lose its comments. Do that in the text.",
    );
  const isShort = isFlow(list, flow.text) && outputs.length < 2;
  flow.set(select, new Map(outputs.map(({ name, expression }) => [name, expression])), { levels: isShort ? 0 : 1 });
}

function unmap(flow: Rewrite, path: Path, names: readonly string[]): void {
  const { outputs, inputs } = mappingAt(flow, path);
  const going = outputs.filter(({ name }) => names.some((each) => sameName(each, name)));
  const select = flow.at([...path, 'select']);
  if (!select && going.length === outputs.length) {
    for (const key of ['add', 'drop', 'rename']) flow.remove([...path, key]);
    return flow.set([...path, 'select'], '');
  }
  for (const column of going.toReversed()) {
    if (select) {
      flow.remove(select.kind === 'map' ? column.path : [...path, 'select', outputs.indexOf(column)]);
      continue;
    }
    const own = String(column.path.at(-1));
    if (own !== column.name) remove(flow, [...path, 'rename', column.name]);
    remove(flow, column.path);
    if (findNamed(inputs[0]?.columns ?? [], own))
      setField(flow, [...path, 'drop', countAt(flow.root, [...path, 'drop'])], own);
  }
}

/** Fills the target's columns, or without one the output, from the input columns that have the same names. */
function mapByName(flow: Rewrite, path: Path): void {
  const { inputs, outputs, wanted } = mappingAt(flow, path);
  const all = inputs.flatMap(({ columns }) => columns);
  const isUntouched = !keysAt(flow.root, path).some((key) => ['select', 'add', 'drop', 'rename'].includes(key));
  const isAnew = isUntouched && wanted.length > 0;
  const isOpen = (name: string): boolean => {
    const column = findNamed(outputs, name);
    return isAnew || !column || (column.expression === '' && column.reads.length === 0);
  };
  const names = [...(wanted.length > 0 ? wanted : all), ...(isAnew ? [] : outputs)].map(({ name }) => name);
  const pairs = [...new Set(names)].filter(isOpen).flatMap((name) => {
    const same = all.filter((column) => sameName(column.name, name));
    const [only, other] = same.length > 0 ? same : all.filter((column) => looseKey(column.name) === looseKey(name));
    const [passing] = isAnew ? (findNamed(outputs, name)?.reads ?? []) : [];
    if (passing !== undefined) return [[name, passing] as const];
    // Any other name that two inputs have is the user's to choose.
    return only && !other ? [[name, only.expression] as const] : [];
  });
  if (pairs.length === 0) throw new Refusal('No open column has the name of just one input column.');
  const brief = pairs.map(
    ([name, expression]) => [name, sameName(expression, writtenName(name)) ? '' : expression] as const,
  );
  if (isAnew) flow.set([...path, 'select'], new Map(brief), { levels: 1 });
  else for (const [name, expression] of pairs) map(flow, path, name, expression);
}

/** The column gets a name of its own first, or the rename would be one of the input's column. */
function renameColumn(drafts: Drafts, file: string, path: Path, column: string, name: string): Outcome {
  const { change, result: key } = Rewrite.of(drafts, file, (flow) => {
    const mapping = mappingAt(flow, path);
    const old = findNamed(mapping.outputs, column);
    const select = flow.at([...path, 'select']);
    if (!old) throw new Refusal('That step has changed meanwhile.');
    if (select && select.kind !== 'map') spellOut(flow, mapping);
    const isReplacement = !select && findNamed(mapping.inputs[0]?.columns ?? [], String(old.path.at(-1)));
    const at = isReplacement || old.path.at(-1) !== old.name ? [...path, 'rename', old.name] : old.path;
    const written = flow.at(at);
    if (!written || (written.kind === 'text' && written.value === ''))
      write(flow, at, at === old.path ? writtenName(old.name) : old.name);
    return entryAt(flow.root, at)?.key ?? BLANK;
  });
  const offset = key.span.start + (key.style === 'plain' ? 0 : 1);
  const renaming = drafts.trying(textsAfter(drafts, change), () => rename(drafts, file, offset, name), {
    checked: true,
  });
  return { change: followedBy(drafts, change, renaming) };
}

function positionIn(flow: Rewrite, list: Path, name: string): number {
  return itemsIn(flow.at(list) ?? BLANK).findIndex((item) => item.kind === 'text' && sameName(item.value, name));
}
