import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { itemTypeOf } from '../../algebra/nested';
import { ATTRIBUTE_ENTITIES, TEXT_ENTITIES } from '../../algebra/xml-text';
import { raise, text } from './basics';
import { exchanged } from './write-json';

const FORBIDDEN = text(String.raw`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`);

/** The element of one row. A value that is NULL is left out. `attributes` are written as they are. */
export function xmlElement(
  name: string,
  values: readonly string[],
  columns: readonly DeclaredColumn[],
  attributes: string,
  depth = 0,
): string {
  const all = columns.map((column, at) => ({ column, value: values[at] ?? '', place: column.layout?.xml }));
  const own = all
    .filter(({ place }) => place === 'attribute')
    .map(
      ({ column, value }) =>
        `${text(` ${nameInFile(column)}="`)} || ${escapedXml(value, column, ATTRIBUTE_ENTITIES)} || '"'`,
    );
  const content = all
    .filter(({ place }) => place !== 'attribute')
    .map(({ column, value, place }) =>
      place === 'text' ? escapedXml(value, column) : elementsOf(value, column, depth),
    );
  return `concat(${[text(`<${name}${attributes}`), ...own, "'>'", ...content, text(`</${name}>`)].join(', ')})`;
}

function elementsOf(sql: string, column: DeclaredColumn, depth: number): string {
  const [name, type, within] = [nameInFile(column), itemTypeOf(column.type), column.layout?.within];
  const one = (value: string): string => {
    if (type.kind !== 'record')
      return `${text(`<${name}>`)} || ${escapedXml(value, { ...column, type })} || ${text(`</${name}>`)}`;
    const values = type.members.map((_, at) => `struct_extract(${value}, 'f${at}')`);
    const element = xmlElement(name, values, type.members, '', depth + 1);
    return `CASE WHEN ${value} IS NOT NULL THEN ${element} END`;
  };
  const item = `xml${depth}`;
  // Leaving an item out would move up those after it.
  const nil = text(`<${name} xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>`);
  const elements =
    column.type.kind === 'list'
      ? `array_to_string(list_transform(${sql}, lambda ${item}: coalesce(${one(item)}, ${nil})), '')`
      : one(sql);
  if (within === undefined) return elements;
  return `CASE WHEN ${sql} IS NOT NULL THEN concat(${text(`<${within}>`)}, ${elements}, ${text(`</${within}>`)}) END`;
}

export function escapedXml(sql: string, { name, type, spelling }: DeclaredColumn, entities = TEXT_ENTITIES): string {
  const written = exchanged(sql, type, spelling);
  if (type.kind !== 'varchar' && !spelling?.date && !spelling?.time && !spelling?.datetime) return written;
  const escaped = Object.entries(entities).reduce(
    (all, [plain, entity]) => `replace(${all}, ${text(plain)}, '${entity}')`,
    written,
  );
  const refusal = raise`${text(name)} holds a control character, which XML cannot have.`;
  return `CASE WHEN NOT regexp_matches(${written}, '[&<>"\\x00-\\x1F\\x{FFFE}\\x{FFFF}]') THEN ${written} WHEN regexp_matches(${written}, ${FORBIDDEN}) THEN ${refusal} ELSE ${escaped} END`;
}
