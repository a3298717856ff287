import { FUNCTION_GROUPS } from '../engine/functions';
import { signatureOf, type BuiltIn } from '../engine/functions/built-in';
import { READERS } from '../engine/project/definitions';
import { settingsKeys } from '../engine/project/definitions/settings';
import { STEP_TYPES } from '../engine/steps';
import { DIAGNOSTICS, type Code } from '../engine/syntax/diagnostics';
import type { Field, Fields, Shape } from '../engine/syntax/schema';
import { EXPLANATIONS } from './explanations';

export function objectsPage(): string {
  return page(
    'Files and their keys',
    'Any of them may also have a `description`. [Projects](../projects.md) shows how they fit together.',
    section('rowline.yaml', keyTable(settingsKeys)),
    ...Object.entries(READERS).map(([kind, { keys }]) => section(`Name.${kind}.yaml`, keyTable(keys))),
  );
}

export function stepsPage(): string {
  return page(
    'Steps',
    'Every step has a `type`, and may have a `description`. [Dataflows](../dataflows.md) has examples.',
    ...STEP_TYPES.map(({ name, help, keys }) => section(name, help, keyTable(keys))),
  );
}

export function functionsPage(): string {
  return page(
    'Functions',
    'A NULL argument gives NULL, unless the function says otherwise. Arguments in brackets may be left out. Every example is\n' +
      'a test. The aggregates and the row functions run over a column `x` that holds 1, 2, 2, 5 and NULL, of which the second\n' +
      'and third row are updates of 7 and 8. The last three groups run after a dataflow Load_Cities has loaded three rows\n' +
      'from `cities.csv` into `DWH.city`. [Scripts](../scripts.md) says more about those.',
    ...Object.entries(FUNCTION_GROUPS).map(([group, functions]) =>
      section(group, table(['Function', 'Gives', 'Examples'], functions.map(functionRow))),
    ),
  );
}

export function messagesPage(): string {
  return page(
    'Validation messages',
    'An error stops a run before it starts. A warning does not.',
    ...Object.entries(DIAGNOSTICS).map(([name, severity]) =>
      section(name, `${severity === 'error' ? 'Error' : 'Warning'}. ${EXPLANATIONS[name as Code].join('\n')}`),
    ),
  );
}

function functionRow(entry: BuiltIn): string[] {
  const shown = (value: string | null): string =>
    value === null ? 'NULL' : code(/^$|^\s|\s$/.test(value) ? `'${value}'` : value);
  const examples = entry.examples.map(([expression, value]) => `${code(expression)} → ${shown(value)}`);
  return [code(signatureOf(entry)), entry.help, examples.join('<br>')];
}

function keyTable(fields: Fields): string {
  return table(['Key', 'Value', 'Default', 'Meaning'], keyRows(fields, ''));
}

function keyRows(fields: Fields, prefix: string): string[][] {
  return Object.entries(fields)
    .filter(([key]) => key !== 'description')
    .flatMap(([key, field]) => [
      [code(prefix + key), shapeText(field.schema.shape), defaultText(field), field.help],
      ...innerRows(field.schema.shape, prefix + key),
    ]);
}

function innerRows(shape: Shape, path: string): string[][] {
  if ('label' in shape) return [];
  if (shape.kind === 'record') return keyRows(shape.fields, `${path}.`);
  if (shape.kind === 'either') return shape.of.flatMap((each) => innerRows(each.shape, path));
  return innerRows(shape.of.shape, shape.kind === 'map' ? `${path}.NAME` : `${path}[]`);
}

function shapeText(shape: Shape): string {
  if (shape.kind === 'value') return shape.choices?.map(code).join(', ') ?? shape.label;
  if ('label' in shape) return shape.label;
  if (shape.kind === 'record') return 'keys';
  if (shape.kind === 'either') return shape.of.map((each) => shapeText(each.shape)).join(', or ');
  return shape.kind === 'map' ? `name: ${shapeText(shape.of.shape)}` : `list of ${shapeText(shape.of.shape)}`;
}

function defaultText({ required, fallback }: Field<unknown>): string {
  if (required) return 'required';
  if (typeof fallback === 'string') return code(fallback || '""');
  return typeof fallback === 'number' || typeof fallback === 'boolean' ? code(String(fallback)) : '';
}

function page(title: string, ...parts: string[]): string {
  return `${['<!-- Made from the source by `npm run generate`. -->', `# ${title}`, ...parts].join('\n\n')}\n`;
}

function section(title: string, ...parts: string[]): string {
  return [`## ${title}`, ...parts].join('\n\n');
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function code(text: string): string {
  return `\`${text}\``;
}
