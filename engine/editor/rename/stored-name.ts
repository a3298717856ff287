import { sameName } from '../../syntax/names';
import { entriesIn, entryOfKey, textOfKey, type YamlEntry } from '../../syntax/yaml-tree';
import { Refusal } from '../changes';
import type { Drafts } from '../drafts';
import { insertion, type Edit } from '../edits';
import type { Mention } from '../mentions';
import { spotAt, stepAround } from '../spots';
import { addEntry, endOfLine, setValue } from '../yaml-edits';
import { keys, scalarText } from '../yaml-text';

/** What a file calls a column does not change with its declaration. These edits see to that. */
export function keepingHeader(drafts: Drafts, { file, span, entity }: Mention, name: string): Edit[] {
  const object = drafts.sources.objectIn(file);
  const spot = spotAt(drafts, file, span.start);
  const [step, columns] = spot?.around.slice(-2) ?? [];
  if (step?.types && step.entry?.key.value === 'columns') {
    throw new Refusal("The SQL gives the column this name. Give it another in a query, with 'rename'.");
  }
  const entry = columns?.entry;
  const format = object?.kind === 'format' ? drafts.sources.definition('format', object).value : undefined;
  if (!spot || !entry || !format?.header || format.type === 'cobol' || name === entity.name) return [];
  const text = drafts.text(file);
  const { value } = entry;
  if (value.kind !== 'map') return longForm(text, entry, entity.name);
  if (!entryOfKey(value, 'header')) return [addEntry(text, value, 'header', entity.name)];
  const type = textOfKey(value, 'type')?.value;
  const isBack =
    textOfKey(value, 'header')?.value === name && entriesIn(value).length === 2 && text[value.span.start] === '{';
  return isBack && type ? [setValue(text, entry, type, spot.isInFlow)] : [];
}

/** An anchor or an alias stays with the type. */
function longForm(text: string, entry: YamlEntry, header: string): Edit[] {
  const { key, value } = entry;
  const [, colon, alias] =
    /^(\s*:\s*)(?:(\*[^\s,}]+)|&)/.exec(text.slice(key.span.end, endOfLine(text, key.span.end))) ?? [];
  if (colon === undefined)
    return [setValue(text, entry, keys({ type: value.kind === 'text' ? value.value : '', header }), true)];
  const start = key.span.end + colon.length;
  const rest = `, header: ${scalarText(header, true)} }`;
  const isPlain = value.kind === 'text' && value.style === 'plain';
  const type = isPlain
    ? { span: value.span, text: scalarText(value.value, true) + rest }
    : insertion(value.span.end, rest);
  return [insertion(start, '{ type: '), alias === undefined ? type : insertion(start + alias.length, rest)];
}

/** Where the new name shows, or has to be given, outside the project. */
export function noticesOf(drafts: Drafts, mentions: readonly Mention[], name: string): string[] {
  return mentions.flatMap(({ file, span, entity, isDeclaration }) => {
    const object = drafts.sources.objectIn(file);
    if (isDeclaration && object?.kind === 'table' && !sameName(name, entity.name)) {
      return [
        `${object.name} in the database still has '${entity.name}'. Rename the column there too, and in any SQL.`,
      ];
    }
    const spot = spotAt(drafts, file, span.start);
    const isChecked = spot && sameName(textOfKey(stepAround(spot)?.value, 'type')?.value ?? '', 'validation');
    return isChecked
      ? [`A validation checks the column, and will call it '${name}' in DI_ERRORCOLUMNS and DI_COLUMNNAME.`]
      : [];
  });
}
