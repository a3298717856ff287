import { BIGINT, DATE, DOUBLE, INT, isExact } from '../../../algebra/types';
import { refuse } from '../findings';
import { withoutTrailingZeros } from './basic';
import { DATE_FUNCTIONS, patternOf } from './dates';
import {
  alike,
  all,
  asNumber,
  asText,
  asWhole,
  call,
  cast,
  compare,
  constant,
  converted,
  infix,
  isNull,
  NULL,
  number,
  orElse,
  RANKS,
  WIDE,
  widest,
  type Term,
} from './terms';
import { TEXT_FUNCTIONS, textOf } from './texts';
import { word, type Surroundings, type Translations } from './translations';

const ROUNDINGS: Readonly<Record<string, (value: Term, scale: Term) => Term>> = {
  trunc_zero: (value, scale) => call('trunc', value.type, value, scale),
  round_inf: (value, scale) => call('round', value.type, value, scale),
  ceil: (value, scale) => scaled('ceil', value, scale),
  floor: (value, scale) => scaled('floor', value, scale),
};

function scaled(name: string, value: Term, scale: Term): Term {
  const factor = number(`1${'0'.repeat(Number(scale.value))}`);
  const unit = number(scale.value === '0' ? 1 : `0.${'1'.padStart(Number(scale.value), '0')}`);
  return infix('*', RANKS.product, WIDE, call(name, WIDE, infix('*', RANKS.product, WIDE, value, factor)), unit);
}

/** These round to the scale of their column, by default toward zero. */
const toDecimal: Translations[string] = ([value, how], { target }) => {
  const type = target && isExact(target) ? target : WIDE;
  const name = word(how, 'trunc_zero').toLowerCase();
  const round = Object.hasOwn(ROUNDINGS, name) ? ROUNDINGS[name] : undefined;
  const exact = value.type.kind === 'double' ? cast(value, WIDE) : value;
  return cast(
    (round ?? refuse(`There is no rounding ${name}.`))(exact, number(type.kind === 'decimal' ? type.scale : 0)),
    type,
  );
};

const WHOLE_RANGES: Readonly<Record<string, readonly [string, string]>> = {
  int8: ['-128', '127'],
  uint8: ['0', '255'],
  int16: ['-32768', '32767'],
  uint16: ['0', '65535'],
  int32: ['-2147483648', '2147483647'],
  uint32: ['0', '4294967295'],
  int64: ['-9223372036854775807', '9223372036854775807'],
};

const isValid: Translations[string] = ([kind, given, format]) => {
  const [name, text] = [word(kind).toLowerCase(), asText(given)];
  const test = (own: string, ...more: Term[]): Term => ({ ...call(own, INT, text, ...more), isNullable: false });
  const range = Object.hasOwn(WHOLE_RANGES, name) ? WHOLE_RANGES[name] : undefined;
  if (range) {
    const value = cast(text, { kind: 'decimal', precision: 38, scale: 0 });
    return {
      ...all('and', [
        compare('=', test('match_regex', constant(' *[-+]?\\d{1,30} *')), number(1)),
        compare('>=', value, number(range[0])),
        compare('<=', value, number(range[1])),
      ]),
      isNullable: false,
    };
  }
  if (name === 'decimal' || name === 'dfloat' || name === 'sfloat')
    return test(name === 'decimal' ? 'is_valid_decimal' : 'is_valid_double');
  const usual = { date: '%yyyy-%mm-%dd', time: '%hh:%nn:%ss', timestamp: '%yyyy-%mm-%dd %hh:%nn:%ss' }[name];
  if (typeof usual !== 'string') refuse(`There is no test for ${name}.`);
  return test(`is_valid_${name.replace('timestamp', 'datetime')}`, constant(patternOf(word(format, usual), true)));
};

const extreme =
  (name: string): Translations[string] =>
  (args) =>
    call(name, widest(args), ...alike(args));

const OTHER_FUNCTIONS: Translations = {
  'IsNull(a)': ([value]) => isNull(value),
  'IsNotNull(a)': ([value]) => isNull(value, true),
  'NullToEmpty(t)': ([text]) => orElse(text, constant('')),
  'NullToZero(a)': ([value]) => orElse(value, number(0)),
  'NullToValue(a a)': ([value, otherwise]) => orElse(value, otherwise),
  'SetNull()': () => NULL,
  'Abs(n)': ([value]) => call('abs', value.type, value),
  'Fabs(n)': ([value]) => call('abs', value.type, value),
  'Neg(n)': ([value]) => infix('-', RANKS.sum, widest([value, number(1e10)]), number(0), value),
  'Ceil(n)': ([value]) => cast(call('ceil', value.type, value), BIGINT),
  'Floor(n)': ([value]) => cast(call('floor', value.type, value), BIGINT),
  'Int(n)': ([value]) => cast(value, BIGINT),
  'AsInteger(n)': ([value]) => cast(value, BIGINT),
  'AsDouble(n)': ([value]) => cast(value, DOUBLE),
  'AsFloat(n)': ([value]) => cast(value, DOUBLE),
  'Mod(i i)': ([a, b]) => infix('%', RANKS.product, BIGINT, a, b),
  'Div(n n)': ([a, b]) =>
    cast(
      infix('/', RANKS.product, WIDE, infix('-', RANKS.sum, WIDE, a, infix('%', RANKS.product, WIDE, a, b)), b),
      BIGINT,
    ),
  'Max(n n)': extreme('greatest'),
  'Min(n n)': extreme('least'),
  'Pwr(n n)': (args) => call('power', DOUBLE, ...args),
  'Sqrt(n)': (args) => call('sqrt', DOUBLE, ...args),
  'Ln(n)': (args) => call('ln', DOUBLE, ...args),
  'Log10(n)': (args) => call('log', DOUBLE, ...args),
  'Exp(n)': ([value]) => call('power', DOUBLE, number(`${Math.E}e0`), value),
  'StringToDecimal(n t?)': toDecimal,
  'DecimalToDecimal(n t?)': toDecimal,
  'DFloatToDecimal(n t?)': toDecimal,
  'DecimalToDFloat(n t?)': ([value]) => cast(value, DOUBLE),
  'DecimalToString(n t?)': ([value, how], around) =>
    word(how, '').includes('suppress_zero') ? withoutTrailingZeros(value) : textOf(value, around),
  'StringToUString(t)': ([text]) => text,
  'UStringToString(t)': ([text]) => text,
  'IsValid(t a t?)': isValid,
  'IsValidDate(a)': ([value]) =>
    value.type.kind === 'date'
      ? isNull(value, true)
      : { ...call('is_valid_date', INT, asText(value), constant('YYYY-MM-DD')), isNullable: false },
};

const FUNCTIONS = new Map(
  Object.entries({ ...TEXT_FUNCTIONS, ...DATE_FUNCTIONS, ...OTHER_FUNCTIONS }).map(([signature, translate]) => {
    const [name = '', ...takes] = signature.split(/[( )]/).filter(Boolean);
    return [name.toLowerCase(), { name, takes, translate }];
  }),
);

export function translatedCall(written: string, args: readonly Term[], around: Surroundings): Term {
  const { name, takes, translate } =
    FUNCTIONS.get(written.toLowerCase()) ??
    refuse(`${written} has no translation. If it is a routine of yours, write it as a function.`);
  if (args.length > takes.length || args.length < takes.filter((each) => !each.endsWith('?')).length)
    refuse(`${name} has no translation with so many arguments.`);
  const given = args.map((arg, at) => {
    const kind = takes[at]?.[0];
    return kind === 't'
      ? textOf(arg, around)
      : kind === 'i'
        ? asWhole(arg)
        : kind === 'n'
          ? asNumber(arg)
          : kind === 'd'
            ? converted(arg, DATE)
            : arg;
  });
  return translate(given as [Term, Term, Term, Term], around);
}
