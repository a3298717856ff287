import type { FieldDef } from 'pg';
import { baseOf } from '../../../sql/servers/standard';

const TYPE_NAMES: Readonly<Record<number, string>> = {
  16: 'boolean',
  17: 'bytea',
  20: 'bigint',
  21: 'smallint',
  23: 'integer',
  25: 'text',
  700: 'real',
  701: 'double precision',
  790: 'money',
  1042: 'character',
  1043: 'character varying',
  1082: 'date',
  1083: 'time without time zone',
  1114: 'timestamp without time zone',
  1184: 'timestamp with time zone',
  1186: 'interval',
  1700: 'numeric',
};

const SHOWN: Readonly<Record<string, (text: string) => string>> = {
  boolean: (text) => String(text === 't'),
  bytea: (text) => text.slice('\\x'.length).toUpperCase(),
  character: (text) => text.replace(/ +$/, ''),
  'timestamp with time zone': (text) => text.replace(/\+00$/, ''),
};

/** How the text of a value of this type becomes the one that the language shows, if it is not that already. */
export function showingOf(sqlType: string): ((text: string) => string) | undefined {
  return SHOWN[baseOf(sqlType)];
}

export function sqlTypeOf({ dataTypeID, dataTypeModifier }: FieldDef): string {
  const name = TYPE_NAMES[dataTypeID] ?? 'other';
  const size = dataTypeModifier - 4;
  if (size < 0 || !/^(numeric|character)/.test(name)) return name;
  return name === 'numeric' ? `${name}(${size >> 16},${size & 0xffff})` : `${name}(${size})`;
}
