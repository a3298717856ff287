import { VARCHAR } from '../algebra/types';
import type { Operand } from '../sql/dialect';
import { raise, shown } from '../sql/duckdb/basics';
import { writeText } from '../sql/duckdb/write-text';
import { inGroup, oneOf, takes, type BuiltIn } from './built-in';

const ENCODING = oneOf('encoding?', { 'UTF-8': true, UTF8: true });

function bytesOf({ sql, type }: Operand): string {
  return type.kind === 'blob' ? sql : `encode(${writeText(sql, type)})`;
}

function digest(name: 'md5' | 'sha256', length: number, ofAbc: string): BuiltIn {
  return {
    name,
    takes: takes('value: any'),
    returns: { kind: 'varchar', length },
    help: `The ${name.toUpperCase()} digest of a blob, or of any other value's text in UTF-8, in lower-case hexadecimal.`,
    examples: [[`${name}('abc')`, ofAbc]],
    duckdb: ([value]) => `${name}(${bytesOf(value)})`,
  };
}

export const ENCODING_FUNCTIONS = inGroup('Text', [
  {
    name: 'base64_encode',
    takes: takes('value: any', ENCODING),
    returns: VARCHAR,
    help: "The Base64 form of a blob, or of any other value's text in UTF-8.",
    examples: [["base64_encode('foobar', 'UTF-8')", 'Zm9vYmFy']],
    duckdb: ([value]) => `to_base64(${bytesOf(value)})`,
  },
  {
    name: 'base64_decode',
    takes: takes('text: text', ENCODING),
    returns: VARCHAR,
    help: 'The UTF-8 text that this Base64 text stands for.',
    examples: [["base64_decode('Zm9vYg==')", 'foob']],
    duckdb: ([{ sql }]) => {
      // TRY refuses an operand that can raise an error of its own, so the text goes in through a lambda.
      const decoded = `invoke(lambda encoded: TRY(decode(from_base64(encoded))), ${sql})`;
      return `coalesce(${decoded}, CASE WHEN ${sql} IS NOT NULL THEN ${raise`${shown(sql)} is not UTF-8 text in Base64.`} END)`;
    },
  },
  {
    name: 'hash_input',
    takes: takes('value...: any'),
    returns: VARCHAR,
    nulls: 'never',
    help:
      "One text for `md5` or `sha256`, which differs whenever the values' texts do. Each gives its number of characters, a colon and " +
      'its text. NULL gives just the colon.',
    examples: [
      ["hash_input('ab', 'c')", '2:ab1:c'],
      ["hash_input('a', 'bc')", '1:a2:bc'],
      ["hash_input(null, '', 1.50, 'ä')", ':0:4:1.501:ä'],
    ],
    duckdb(values) {
      const texts = values.map(({ sql, type }) => writeText(sql, type));
      return `concat(${texts.map((text) => `length(${text}), ':', ${text}`).join(', ')})`;
    },
  },
  digest('md5', 32, '900150983cd24fb0d6963f7d28e17f72'),
  digest('sha256', 64, 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'),
]);
