import { TYPE_WORDS } from '../../algebra/type-names';
import { STEP_TYPES } from '../../steps';
import type { StepType } from '../../steps/step';
import type { Span } from '../../syntax/place';
import type { Field, Shape } from '../../syntax/schema';
import { entriesIn, entryOfKey, type YamlText } from '../../syntax/yaml-tree';
import { freeName } from '../changes';
import { notesOfKind } from '../drafts';
import { columnOf } from '../yaml-edits';
import { lineEndOf, scalarText } from '../yaml-text';
import { keyAt, type Probed } from './probe';
import { stop, type Suggestion } from './suggestion';

/** The keys that the mapping does not have yet. Where a step begins, whole steps. */
export function keysAt(probed: Probed): Suggestion[] {
  const { node, shape, types, entry } = probed.spot.around.at(-1) ?? {};
  const { span, hasColon } = keyAt(probed) ?? {};
  if (!span) return [];
  if (shape?.kind === 'map' && shape.of.shape.kind === 'typed' && !hasColon) return wholeSteps(probed);
  if (types && !entryOfKey(node, 'type') && !hasColon) return stepTypes(probed, 'type: ');
  if (shape?.kind !== 'record' || !entry) return [];
  const form = shape.forms.find(([first = '']) => entryOfKey(node, first));
  const excluded = form ? shape.forms.flat().filter((key) => !form.includes(key)) : [];
  const root = probed.drafts.root(probed.file);
  const free = Object.entries(shape.fields).filter(
    ([key, { isOffered }]) =>
      !entryOfKey(node, key) && !excluded.includes(key) && (isOffered?.(node ?? root, root) ?? true),
  );
  const order = ([key, { required }]: (typeof free)[number]): number => (required ? 0 : key === 'description' ? 2 : 1);
  return free
    .sort((a, b) => order(a) - order(b))
    .map(([key, field]) => ({
      label: key,
      kind: 'key',
      detail: field.required ? 'required' : undefined,
      help: field.help,
      span,
      text: hasColon ? key : `${key}:${opening(field, probed)}`,
      isYaml: true,
      goesOn: !hasColon && key !== 'description',
    }));
}

/** Choices, types of columns, and types of steps. */
export function valuesAt(probed: Probed): Suggestion[] {
  const { spot } = probed;
  const { types, entry } = spot.around.at(-1) ?? {};
  if (types && entry?.key.value === 'type') return stepTypes(probed, '');
  if (spot.shape?.kind !== 'value') return [];
  const span = insideOf(spot.scalar);
  return spot.shape.syntax === 'type'
    ? typeNames(span)
    : (spot.shape.choices ?? []).map((label) => ({ label, kind: 'value', span }));
}

export function typeNames(span: Span): Suggestion[] {
  const sized = { 'varchar(n)': `varchar(${stop('50')})`, 'decimal(p,s)': `decimal(${stop('18')},${stop('2')})` };
  return [
    ...TYPE_WORDS.filter((word) => word !== 'decimal').map((label): Suggestion => ({ label, kind: 'type', span })),
    ...Object.entries(sized).map(([label, text]): Suggestion => ({ label, kind: 'type', span, text })),
  ];
}

export function insideOf({ span, style }: YamlText): Span {
  return style === 'single' || style === 'double' ? { start: span.start + 1, end: span.end - 1 } : span;
}

/** What follows a key's colon, up to where its value is typed. */
function opening({ schema: { shape } }: Field<unknown>, probed: Probed): string {
  const isKeyed = (each: Shape): boolean => each.kind === 'map' || each.kind === 'record' || each.kind === 'again';
  const isList = shape.kind === 'list';
  const isBlock = isList
    ? isKeyed(shape.of.shape)
    : isKeyed(shape) || (shape.kind === 'either' && shape.of[0].shape.kind === 'list');
  if (!isBlock) return isList ? ` [${stop()}]` : ' ';
  if (probed.spot.isInFlow) return isList ? ` [{ ${stop()} }]` : ` { ${stop()} }`;
  return `${newLine(probed, 2)}${isList ? '- ' : ''}`;
}

/** A type, with the keys that such a step has to have. */
function stepTypes(probed: Probed, lead: string): Suggestion[] {
  const { spot } = probed;
  const step = spot.around.at(-1)?.node;
  const isFresh = entriesIn(step).length === 1 && spot.scalar.style === 'plain';
  if (!isFresh) {
    return STEP_TYPES.map(({ name, help }) => ({
      label: lead + name,
      kind: 'value',
      help,
      span: insideOf(spot.scalar),
      isYaml: true,
    }));
  }
  const above = linkAbove(probed);
  const gap = spot.isInFlow ? ', ' : newLine(probed, 0);
  return starters().map(({ type, label, keys }) => ({
    label: lead + label,
    kind: 'snippet',
    help: type.help,
    span: spot.scalar.span,
    text: [lead + type.name, ...keyTexts(type, keys, { isInFlow: spot.isInFlow, above }, `${gap}  `)].join(gap),
    isYaml: true,
  }));
}

function wholeSteps(probed: Probed): Suggestion[] {
  const { spot } = probed;
  const [steps, above] = [entriesIn(spot.around.at(-1)?.node), linkAbove(probed)];
  return starters().map(({ type, label, keys }) => {
    const title = type.name.replace(/(?<=^|_)[a-z]/g, (letter) => letter.toUpperCase());
    const name = stop(
      freeName(title, (each) => steps.some(({ key }) => key.value.toLowerCase() === each.toLowerCase())),
    );
    const gap = newLine(probed, 2);
    const entries = [`type: ${type.name}`, ...keyTexts(type, keys, { isInFlow: spot.isInFlow, above }, `${gap}  `)];
    const text = spot.isInFlow ? `${name}: { ${entries.join(', ')} }` : [`${name}:`, ...entries].join(gap);
    return { label, kind: 'snippet', detail: 'new step', help: type.help, span: spot.scalar.span, text, isYaml: true };
  });
}

function starters(): { type: StepType; label: string; keys: readonly string[] }[] {
  return STEP_TYPES.flatMap((type) => {
    const needed = Object.keys(type.keys).filter((key) => type.keys[key]?.required);
    return (type.forms ?? [[]]).map((form) => ({
      type,
      label: form[0] ? `${type.name} (${form[0]})` : type.name,
      keys: [...needed, ...form],
    }));
  });
}

/** The first output of the nearest step above that has one. */
function linkAbove({ drafts, file, offset }: Probed): string {
  const above = notesOfKind(drafts.notes(file), 'binds').filter(
    ({ step, outputs }) => step.span.end < offset && outputs.length > 0,
  );
  const { step, outputs: [first] = [] } = above.sort((a, b) => a.step.span.start - b.step.span.start).at(-1) ?? {};
  return step ? scalarText([step.value, first?.name ?? []].flat().join('.'), true) : '';
}

/** `from` starts as the link `above`. `below` leads to the line under a key. */
function keyTexts(
  type: StepType,
  keys: readonly string[],
  spot: { isInFlow: boolean; above: string },
  below: string,
): string[] {
  return keys.map((key) => {
    const kind = type.keys[key]?.schema.shape.kind;
    const value = stop(key === 'from' ? spot.above : '');
    if (kind === 'map' || kind === 'record') return spot.isInFlow ? `${key}: { ${value} }` : `${key}:${below}${value}`;
    return kind === 'list' ? `${key}: [${value}]` : `${key}: ${value}`;
  });
}

/** A line end, and blanks up to so many columns right of the key that the cursor is at. */
function newLine({ spot, text }: Probed, deeper: number): string {
  const start = spot.around.at(-1)?.entry?.key.span.start ?? 0;
  return lineEndOf(text) + ' '.repeat(columnOf(text, start) + deeper);
}
