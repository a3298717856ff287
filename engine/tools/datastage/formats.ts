import { isTemporal, typeName } from '../../algebra/types';
import { keys, type Yaml } from '../../editor/yaml-text';
import type { Column } from './design';
import { said } from './dsx';
import { patternOf } from './expressions/dates';
import { refuse } from './findings';
import type { Step } from './flow';

const NAMED_CHARACTERS: Readonly<Record<string, string>> = {
  tab: '\t',
  comma: ',',
  ws: ' ',
  null: '\0',
  none: '',
  end: '',
  double: '"',
  single: "'",
};
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };
/** They change nothing about which values a text file has. */
const HARMLESS = new Set(
  `final_delim record_delim record_delim_string delim delim_string quote null_field date_format time_format timestamp_format
  padchar text ascii record_length width max_width charset decimal_separator cycle random`.split(/\s+/),
);
/** Rowline needs some text to stand for NULL, and here the empty one is a value. */
export const NEVER = '\\N';

/** Those of a schema, such as `delim=',', quote=double`. */
export function optionsOf(written: string): Map<string, string> {
  const found = written.matchAll(/(\w+)(?:\s*=\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(\{[^}]*\})|([^,\s]*)))?/g);
  return new Map(
    [...found].map(([, name = '', single, double, braced, bare]) => {
      const quoted = (single ?? double)?.replace(/\\x([\da-f]{2})|\\(.)/gi, (_, code?: string, own = '') =>
        code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[own as string] ?? (own as string)),
      );
      return [
        name,
        quoted ??
          braced ??
          (bare !== undefined && Object.hasOwn(NAMED_CHARACTERS, bare) ? NAMED_CHARACTERS[bare] : bare) ??
          '',
      ];
    }),
  );
}

export function fieldOptions({ block }: Column): Map<string, string> {
  return optionsOf(said(block, 'APTFieldProp'));
}

/** The keys of a format. DataStage reads columns by their position, whatever a header says. */
export function formatOf(
  record: ReadonlyMap<string, string>,
  columns: readonly Column[],
  how: { hasHeader: boolean; isRead: boolean },
): Step {
  const fields = columns.map((each) => new Map([...record, ...fieldOptions(each)]));
  const odd = [record, ...fields].flatMap((each) => [...each.keys()]).find((name) => !HARMLESS.has(name));
  if (odd !== undefined) refuse(`Its format has the option ${odd}. Write that format by hand.`);
  const only = (what: string, values: readonly (string | undefined)[]): string | undefined => {
    const [first, other] = new Set(values.filter((each) => each !== undefined));
    return other === undefined ? first : refuse(`Its columns differ in their ${what}, and a format has one for all.`);
  };
  const delimiter =
    only(
      'delimiter',
      fields.map((each) => each.get('delim_string') ?? each.get('delim') ?? ','),
    ) ?? ',';
  if (record.get('final_delim')) refuse('Its rows end in a delimiter. Add an empty last column to its format.');
  const nullText = only(
    'text for NULL',
    fields.map((each) => each.get('null_field')),
  );
  const quote = only(
    'quote',
    fields.map((each) => each.get('quote') || undefined),
  );
  const lineEnd =
    record.get('record_delim_string') ?? record.get('record_delim') ?? (record.has('record_length') ? '' : '\n');
  const ends: Readonly<Record<string, string>> = { '\n': 'lf', '\r\n': 'crlf', '': 'none' };
  const described = columns.map((each, at): [string, Yaml] => {
    const [{ name, type, isNullable }, own] = [each, fields[at]];
    const format = isTemporal(type) ? own?.get(`${type.kind.replace('datetime', 'timestamp')}_format`) : undefined;
    const width =
      own?.get('width') ??
      (type.kind === 'varchar'
        ? type.length?.toString()
        : type.kind === 'date'
          ? String(format ? format.replaceAll('%', '').length : 10)
          : undefined);
    const more = keys({
      nullable: how.isRead && !isNullable && type.kind !== 'varchar' ? 'false' : undefined,
      pattern: format && patternOf(format, how.isRead),
      width: delimiter === '' ? (width ?? refuse(`The width of ${name} is not stated.`)) : undefined,
    });
    return [name, more.size > 0 ? new Map([['type', typeName(type)], ...more]) : typeName(type)];
  });
  return {
    type: delimiter === '' ? 'fixed' : undefined,
    delimiter: delimiter === ',' || delimiter === '' ? undefined : delimiter,
    quote: delimiter === '' || quote === '"' ? undefined : (quote ?? ''),
    header: how.hasHeader && !how.isRead ? undefined : 'false',
    skip_rows: how.hasHeader && how.isRead ? '1' : undefined,
    null_text: nullText === '' ? undefined : (nullText ?? (how.isRead && delimiter !== '' ? NEVER : undefined)),
    line_end:
      lineEnd === '\n' || (how.isRead && lineEnd !== '')
        ? undefined
        : (ends[lineEnd] ?? refuse('Its rows end in another way than lines do.')),
    decimal: record.get('decimal_separator'),
    encoding: record.get('charset'),
    columns: new Map(described),
  };
}
