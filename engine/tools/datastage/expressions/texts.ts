import { INT, sameType, VARCHAR } from '../../../algebra/types';
import { refuse } from '../findings';
import { withoutTrailingZeros } from './basic';
import {
  textUpTo,
  lengthOf,
  asCondition,
  asText,
  asWhole,
  call,
  choose,
  compare,
  constant,
  infix,
  joined,
  not,
  number,
  orElse,
  RANKS,
  unlessNull,
  WIDE,
  type Term,
} from './terms';
import { word, type Surroundings, type Translations } from './translations';

const BLANKS = ' \t';

/** A parallel job writes a decimal with all its digits, after a blank or a minus. BASIC writes what it has computed shortly. */
export function textOf(term: Term, { isParallel, check }: Surroundings): Term {
  const { type } = term;
  if (term.value !== undefined) return asText(term);
  if (!isParallel) return sameType(type, WIDE) ? withoutTrailingZeros(term) : asText(term);
  if (type.kind === 'double') check('A float becomes text in its shortest form, where DataStage writes an exponent.');
  if (type.kind !== 'decimal') return asText(term);
  const digits = call(
    'to_char',
    VARCHAR,
    call('abs', type, term),
    constant(
      `${'0'.repeat(Math.max(1, type.precision - type.scale))}${type.scale > 0 ? `.${'0'.repeat(type.scale)}` : ''}`,
    ),
  );
  const sign = choose(compare('<', term, number(0)), constant('-'), constant(' '));
  return unlessNull([term], infix('||', RANKS.text, VARCHAR, sign, digits, ...(type.scale > 0 ? [] : [constant('.')])));
}

function replacing(text: Term, pattern: string, by: string): Term {
  return call('regex_replace', text.type, text, constant(pattern), constant(by));
}

function trimmed(text: Term, given: Term | undefined, option: Term | undefined): Term {
  const how = word(option, given ? 'R' : 'D').toUpperCase();
  const own = 'FED'.includes(how) ? BLANKS : word(given).slice(0, 1);
  const side = { L: 'ltrim', F: 'ltrim', T: 'rtrim', E: 'rtrim', B: 'trim' }[how];
  if (side) return call(side, text.type, text, constant(own));
  if (how === 'A') return call('replace_substr', text.type, text, constant(own), constant(''));
  if (how !== 'R' && how !== 'D') refuse(`Trim has no option ${how}.`);
  const set = how === 'D' ? '[ \\t]' : own.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  return replacing(call('trim', text.type, text, constant(own)), `(${set})${set}+`, '$1');
}

function partOf(text: Term, count: Term, part: Term): Term {
  return { ...part, type: textUpTo(Math.min(lengthOf(text.type), Number(count.value ?? Infinity))) };
}

function matches(pattern: string): (args: readonly [Term, ...Term[]]) => Term {
  return ([text]) => unlessNull([text], call('match_regex', INT, asText(text), constant(pattern)));
}

function compared(a: Term, b: Term): Term {
  return unlessNull([a, b], choose(compare('<', a, b), number(-1), compare('>', a, b), number(1), number(0)));
}

export const TEXT_FUNCTIONS: Translations = {
  'Len(t)': ([text]) => call('length', INT, text),
  'UpCase(t)': ([text]) => call('upper', text.type, text),
  'DownCase(t)': ([text]) => call('lower', text.type, text),
  'Trim(t t? t?)': ([text, given, option]) => trimmed(text, given, option),
  'TrimB(t)': ([text]) => call('rtrim', text.type, text, constant(BLANKS)),
  'TrimF(t)': ([text]) => call('ltrim', text.type, text, constant(BLANKS)),
  'TrimLeadingTrailing(t)': ([text]) => call('trim', text.type, text, constant(BLANKS)),
  'StripWhiteSpace(t)': ([text]) => replacing(text, '\\s+', ''),
  'CompactWhiteSpace(t)': ([text]) => replacing(text, '\\s+', ' '),
  'Left(t i)': ([text, count], { helper }) => partOf(text, count, helper('ds_substring', text, number(1), count)),
  'Right(t i)': ([text, count], { helper }) => partOf(text, count, helper('ds_right', text, count)),
  'Substrings(t i i)': (args, { helper }) => partOf(args[0], args[2], helper('ds_substring', ...args)),
  'Field(t t i i?)': (args, { helper }) => helper('ds_field', ...args),
  'Index(t t i)': (args, { helper }) => helper('ds_index', ...args),
  'Count(t t)': (args, { helper }) => helper('ds_count', ...args),
  'DCount(t t)': ([text, delimiter], { helper }) =>
    choose(
      compare('=', text, constant('')),
      number(0),
      infix('+', RANKS.sum, INT, helper('ds_count', text, delimiter), number(1)),
    ),
  'Convert(t t t)': ([from, to, text]) => call('translate', text.type, text, from, to),
  'Change(t t t)': (args) => call('replace_substr', VARCHAR, ...args),
  'Ereplace(t t t)': (args) => call('replace_substr', VARCHAR, ...args),
  'Str(t i)': (args, { helper }) => helper('ds_str', ...args),
  'Space(i)': ([count], { helper }) => helper('ds_str', constant(' '), count),
  'PadString(t t i)': ([text, fill, count], { helper }) => joined(text, helper('ds_str', fill, count)),
  'DQuote(t)': ([text]) => joined(constant('"'), text, constant('"')),
  'SQuote(t)': ([text]) => joined(constant("'"), text, constant("'")),
  'Soundex(t)': ([text]) =>
    unlessNull([text], orElse({ ...call('soundex', VARCHAR, text), isNullable: true }, constant(''))),
  'Compare(t t)': ([a, b]) => compared(a, b),
  'CompareNoCase(t t)': ([a, b]) => compared(call('upper', VARCHAR, a), call('upper', VARCHAR, b)),
  'Num(a)': matches(' *[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)? *|'),
  'Alpha(t)': matches('\\pL+'),
  'AlNum(t)': matches('[\\pL\\d]+'),
  'Char(i)': ([code]) =>
    code.value === undefined ? call('chr', VARCHAR, code) : constant(String.fromCharCode(Number(code.value))),
  'UniChar(i)': ([code]) => call('chr', VARCHAR, asWhole(code)),
  'Seq(t)': ([text]) => call('ascii', INT, text),
  'UniSeq(t)': ([text]) => call('ascii', INT, text),
  'Not(a)': ([value]) => not(asCondition(value)),
};
