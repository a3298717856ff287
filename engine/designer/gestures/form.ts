import { fixesFor } from '../../editor/actions';
import { Refusal } from '../../editor/changes';
import type { Drafts } from '../../editor/drafts';
import { mentionsAt } from '../../editor/mentions';
import { rename } from '../../editor/rename';
import type { Yaml } from '../../editor/yaml-text';
import { sameName } from '../../syntax/names';
import { shapeFor, type Schema, type Shape } from '../../syntax/schema';
import { isBlank } from '../../syntax/yaml-tree';
import { keyOfShortForm } from '../form';
import { countAt, keysAt, Rewrite } from '../rewrite';
import { BLANK, entryAt, schemaAt, type Path } from '../rewrite/paths';
import { inputAt, setLink } from './flow-links';
import type { FormGesture, Outcome } from './gesture';

export function changeForm(drafts: Drafts, file: string, gesture: FormGesture): Outcome {
  if (gesture.kind === 'fix') return { change: fixOf(drafts, file, gesture.offset, gesture.title) };
  if (gesture.kind === 'rename') return renameKey(drafts, file, gesture.path, gesture.name.trim());
  return Rewrite.of(drafts, file, (form) => {
    if (gesture.kind === 'append') append(form, gesture.path, gesture.name?.trim());
    else if (gesture.kind === 'set') setField(form, gesture.path, gesture.value);
    else remove(form, gesture.path);
  });
}

/** Gives the path that the value has afterwards, which a short form makes another. */
export function setField(form: Rewrite, path: Path, value: string): Path {
  const [holder, key] = [path.slice(0, -1), path.at(-1)];
  const [schema, node] = [schemaOf(form, holder), form.at(holder)];
  const short = schema && node?.kind !== 'map' ? keyOfShortForm(schema) : undefined;
  if (short === key) {
    form.set(holder, value);
    return holder;
  }
  if (value.trim() === '') {
    if (shapeAt(form, holder)?.kind === 'map') form.set(path, '');
    else remove(form, path);
  } else if (inputAt(form, path)) setLink(form, path, value);
  else {
    if (short && node?.kind === 'text' && !isBlank(node)) form.set(holder, new Map([[short, node.value]]));
    for (const at of path.keys()) prepare(form, path.slice(0, at));
    form.set(path, value, { at: positionFor(form, path) });
  }
  return path;
}

/** Puts a key that leads to the value in its place, ready to hold something. */
function prepare(form: Rewrite, path: Path): void {
  if (typeof path.at(-1) === 'string' && !form.at(path)) form.set(path, '', { at: positionFor(form, path) });
}

/** A new key follows those that come before it in the schema. */
function positionFor(form: Rewrite, path: Path): number | undefined {
  const holder = path.slice(0, -1);
  const shape = shapeAt(form, holder);
  const order = shape?.kind === 'record' ? Object.keys(shape.fields).filter((key) => key !== 'description') : [];
  const rank = order.indexOf(String(path.at(-1)));
  const present = keysAt(form.root, holder);
  return rank < 0 ? undefined : present.findLastIndex((key) => order.indexOf(key) < rank) + 1;
}

function append(form: Rewrite, path: Path, typed: string | undefined): void {
  const shape = shapeAt(form, path);
  for (const at of path.keys()) prepare(form, path.slice(0, at + 1));
  if (shape?.kind === 'list') return form.insert(path, countAt(form.root, path), starterOf(shape.of));
  if (shape?.kind !== 'map' || !typed) throw new Refusal('Type a name first.');
  const name = prefixed(shape, typed);
  if (keysAt(form.root, path).some((key) => sameName(key, name))) throw new Refusal(`There is already a '${name}'.`);
  form.set([...path, name], starterOf(shape.of));
}

function starterOf(schema: Schema<unknown>): Yaml {
  const shape = shapeFor(schema, BLANK);
  if (shape.kind === 'value') return shape.syntax === 'type' ? 'varchar' : '';
  if (shape.kind === 'list') return '';
  const fields = shape.kind === 'record' ? Object.entries(shape.fields) : [];
  return new Map(fields.flatMap(([key, field]) => (field.required ? [[key, starterOf(field.schema)] as const] : [])));
}

/** An optional key that is left with nothing goes too. */
export function remove(form: Rewrite, path: Path): void {
  form.remove(path);
  const [holder, key] = [path.slice(0, -1), String(path.at(-2))];
  const [node, around] = [form.at(holder), shapeAt(form, holder.slice(0, -1))];
  const isEmpty =
    node?.kind === 'text' ? isBlank(node) : (node?.kind === 'map' ? node.entries : node?.items)?.length === 0;
  if (isEmpty && holder.length > 0 && around?.kind === 'record' && !around.fields[key]?.required) remove(form, holder);
}

function renameKey(drafts: Drafts, file: string, path: Path, typed: string): Outcome {
  const key = entryAt(drafts.root(file), path)?.key;
  if (!key || typed === '') throw new Refusal('A name cannot be empty.');
  const offset = key.span.start + (key.style === 'plain' ? 0 : 1);
  const [mention] = mentionsAt(drafts, file, offset);
  const isNode = path.length === 2 && ['steps', 'inputs', 'outputs'].includes(String(path[0]));
  const result = isNode ? [path.with(-1, typed)] : undefined;
  if (mention?.isDeclaration && mention.entity.kind !== 'configuration' && drafts.sources.tree(file).wellFormed)
    return { change: rename(drafts, file, offset, typed), result };
  const { change } = Rewrite.of(drafts, file, (form) =>
    form.rekey(path, prefixed(shapeAt(form, path.slice(0, -1)), typed)),
  );
  return { change, result };
}

function fixOf(drafts: Drafts, file: string, offset: number, title: string): Outcome['change'] {
  const problems = drafts.project.diagnosticsOf(file).filter(({ span }) => span.start === offset);
  const fix = problems.flatMap((problem) => fixesFor(drafts, problem)).find((each) => each.title === title);
  if (fix && 'change' in fix) return fix.change;
  throw new Refusal(fix?.refusal ?? 'That problem has changed meanwhile.');
}

function prefixed(shape: Shape | undefined, name: string): string {
  return shape?.kind === 'map' && shape.prefix ? shape.prefix + name.replace(/^\$+/, '') : name;
}

function schemaOf(form: Rewrite, path: Path): Schema<unknown> | undefined {
  return schemaAt(form.drafts.schemaOf(form.file), form.root, path);
}

function shapeAt(form: Rewrite, path: Path): Shape | undefined {
  const [schema, node] = [schemaOf(form, path), form.at(path)];
  return schema && shapeFor(schema, node && !isBlank(node) ? node : { kind: 'map', entries: [], span: BLANK.span });
}
