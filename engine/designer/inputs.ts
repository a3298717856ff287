import type { Drafts } from '../editor/drafts';
import { STEP_TYPES } from '../steps';
import type { StepType } from '../steps/step';
import { findNamed, namesOf } from '../syntax/names';
import type { Fields, Shape } from '../syntax/schema';
import { entriesIn, itemsIn, textOfKey, valueOfKey, type YamlNode, type YamlText } from '../syntax/yaml-tree';
import { BLANK, type Path } from './rewrite/paths';

/** A place of a step where a link is written, or is to be. */
export interface Input {
  /** From the step. */
  readonly path: Path;
  readonly role: string;
  readonly written?: YamlText;
  /** What goes when the link does. */
  readonly extent: Path;
}

export function typeOf(step: YamlNode | undefined): StepType | undefined {
  return findNamed(STEP_TYPES, textOfKey(step, 'type')?.value ?? '');
}

/** The step's schema says where they are. One whose type is not known yet has its `from`. */
export function inputsOf(drafts: Pick<Drafts, 'sources'>, step: YamlNode): Input[] {
  const type = typeOf(step);
  if (!type) return valueOfKey(step, 'from') ? [input(['from'], '', valueOfKey(step, 'from'))] : [];
  return Object.entries(type.keys).flatMap(([key, { schema, required }]): Input[] => {
    const [{ shape }, node] = [schema, valueOfKey(step, key)];
    if (isLink(shape)) return node || required ? [input([key], key === 'from' ? '' : key, node)] : [];
    if (shape.kind === 'map' && isLink(shape.of.shape)) {
      const given = entriesIn(node).map((entry) => ({ name: entry.key.value, link: entry.value }));
      const missing = declaredInputs(drafts, step).filter((name) => !findNamed(given, name));
      return [...given, ...missing.map((name) => ({ name, link: undefined }))].map(({ name, link }) =>
        input([key, name], name, link),
      );
    }
    if (shape.kind !== 'list') return [];
    const items = itemsIn(node ?? BLANK);
    if (isLink(shape.of.shape))
      return items.length > 0 ? items.map((item, at) => input([key, at], '', item)) : [input([key, 0], '', undefined)];
    const links = shape.of.shape.kind === 'record' ? linkKeys(shape.of.shape.fields) : [];
    return items.flatMap((item, at) =>
      links
        .filter((each) => valueOfKey(item, each))
        .map((each) => ({ ...input([key, at, each], `${each} ${key}`, valueOfKey(item, each)), extent: [key, at] })),
    );
  });
}

/** Where one more link would be written, in a step that takes any number. */
export function furtherInput(step: YamlNode): Path | undefined {
  for (const [key, { schema }] of Object.entries(typeOf(step)?.keys ?? {})) {
    if (schema.shape.kind !== 'list') continue;
    const [{ shape }, count] = [schema.shape.of, itemsIn(valueOfKey(step, key) ?? BLANK).length];
    const [first] = shape.kind === 'record' ? linkKeys(shape.fields) : [];
    if (isLink(shape) || first) return first ? [key, count, first] : [key, count];
  }
  return undefined;
}

function input(path: Path, role: string, node: YamlNode | undefined): Input {
  return { path, role, extent: path, written: node?.kind === 'text' && node.value !== '' ? node : undefined };
}

function isLink(shape: Shape): boolean {
  return shape.kind === 'value' && shape.names === 'link';
}

function linkKeys(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([key, { schema }]) => (isLink(schema.shape) ? [key] : []));
}

function declaredInputs({ sources }: Pick<Drafts, 'sources'>, step: YamlNode): string[] {
  const container = sources.find('container', textOfKey(step, 'use')?.value ?? '');
  return namesOf((container && sources.definition('container', container).value?.inputs) ?? []);
}
