import type { Scalar } from '../algebra/scalar';
import { sqlOf } from '../sql/dialect';
import { isAmong, ordered } from '../sql/servers/comparisons';
import { firstType, inGroup, takes, type Arguments, type BuiltIn } from './built-in';

function choice(args: Arguments): Scalar {
  return { kind: 'choice', args, type: args[1].type };
}

function extreme(name: 'greatest' | 'least', word: string, example: string): BuiltIn {
  return {
    name,
    takes: takes('value: alike', 'other...: alike'),
    returns: firstType,
    help: `The ${word} of the values, or NULL if any of them is NULL.`,
    examples: [
      [`${name}(1, 2.5, -3)`, example],
      [`${name}(1, null)`, null],
    ],
    duckdb: (args) =>
      `CASE WHEN ${sqlOf(args)
        .map((sql) => `${sql} IS NOT NULL`)
        .join(' AND ')} THEN ${name}(${sqlOf(args).join(', ')}) END`,
    server(args, _, dialect) {
      const beats = (a: (typeof args)[number]): string =>
        args.map((b) => ordered(name === 'greatest' ? '>=' : '<=', a, b, dialect)).join(' AND ');
      return `CASE ${args.map((arg) => `WHEN ${beats(arg)} THEN ${arg.sql}`).join(' ')} END`;
    },
  };
}

export const CHOICE_FUNCTIONS = inGroup('Choice', [
  {
    name: 'ifthenelse',
    takes: takes('condition: condition', 'then: alike', 'else: alike'),
    help: '`then` if the condition is true, otherwise `else`. Only the chosen one is evaluated.',
    examples: [
      ["ifthenelse(null = 1, 'yes', 'no')", 'no'],
      ['ifthenelse(1 = 1, 1, 1 % 0)', '1'],
    ],
    expand: choice,
  },
  {
    name: 'decode',
    takes: takes('condition...: condition', 'result...: alike', 'default: alike'),
    help: 'The result of the first condition that is true, otherwise the default.',
    examples: [["decode(1 = 2, 'a', 2 = 2, 'b', 'c')", 'b']],
    expand: choice,
  },
  {
    name: 'nvl',
    takes: takes('value: alike', 'replacement: alike'),
    help: 'The value, or the replacement if it is NULL.',
    examples: [
      ["nvl(null, 'none')", 'none'],
      ["nvl('', 'none')", ''],
      ['nvl(1, 1 % 0)', '1'],
    ],
    expand: (args) => ({ kind: 'call', name: 'coalesce', args, type: firstType(args) }),
  },
  {
    name: 'coalesce',
    takes: takes('value: alike', 'other...: alike'),
    returns: firstType,
    help: 'The first value that is not NULL.',
    examples: [['coalesce(null, null, 3)', '3']],
    duckdb: (args) => `coalesce(${sqlOf(args).join(', ')})`,
    server: (args) => `coalesce(${sqlOf(args).join(', ')})`,
  },
  {
    name: 'nullif',
    nulls: 'means',
    takes: takes('value: alike', 'unwanted: alike'),
    returns: firstType,
    help: 'NULL if the two are equal, otherwise the first.',
    examples: [
      ['nullif(0, 0)', null],
      ['nullif(5, 0)', '5'],
    ],
    duckdb: ([value, unwanted]) => `CASE WHEN ${value.sql} = ${unwanted.sql} THEN NULL ELSE ${value.sql} END`,
    server: ([value, unwanted], _, dialect) =>
      `CASE WHEN ${isAmong(value, [unwanted], dialect)} THEN NULL ELSE ${value.sql} END`,
  },
  extreme('greatest', 'largest', '2.5'),
  extreme('least', 'smallest', '-3.0'),
]);
