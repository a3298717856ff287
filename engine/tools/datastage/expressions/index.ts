import { DATETIME, VARCHAR, BIGINT, BOOLEAN, DOUBLE, isInteger, UNKNOWN, type Type } from '../../../algebra/types';
import { attempt, refuse } from '../findings';
import { requireNoSecret, withoutSecrets } from '../secrets';
import { basicComparison, basicCondition, basicNumber } from './basic';
import { translatedCall } from './functions';
import { parse, type Dialect, type Node } from './parser';
import {
  lengthOf,
  all,
  asCondition,
  asNumber,
  call,
  cast,
  choose,
  compare,
  constant,
  converted,
  infix,
  isNull,
  joined,
  not,
  NULL,
  number,
  RANKS,
  WIDE,
  within,
  type Term,
} from './terms';
import { textOf } from './texts';
import type { Surroundings } from './translations';

export interface Scope extends Surroundings {
  readonly dialect: Dialect;
  /** A column, a variable or a parameter. */
  readonly resolve: (name: string) => Term | undefined;
}

const CONSTANTS: Readonly<Record<string, Term>> = {
  '@true': number(1),
  '@false': number(0),
  '@null': NULL,
  '@partitionnum': number(0),
  '@numpartitions': number(1),
  true: { text: 'true', type: BOOLEAN, isNullable: false },
  false: { text: 'false', type: BOOLEAN, isNullable: false },
  dsjobname: call('job_name', VARCHAR),
  dsjobstartdate: started('YYYY-MM-DD'),
  dsjobstarttime: started('HH24:MI:SS'),
  dsjobstarttimestamp: started('YYYY-MM-DD HH24:MI:SS'),
  dshostname: call('host_name', VARCHAR),
};

/** `sysdate` stands still during a dataflow. */
function started(pattern: string): Term {
  return call('to_char', VARCHAR, call('sysdate', DATETIME), constant(pattern));
}

/** What cannot be translated stays as a call of `untranslated`, which is an error at its place. */
export function marked(written: string, work: () => Term, type: Type = UNKNOWN): Term {
  return attempt(work, (reason) =>
    call('untranslated', type, constant(withoutSecrets(written.replace(/\s+/g, ' ').trim())), constant(reason)),
  );
}

export function expressionOf(written: string, scope: Scope, type?: Type): Term {
  const translate = (): Term => {
    const term = termOf(parse(written, scope.dialect), scope);
    return type ? stored(term, type, scope) : term;
  };
  return marked(written, translate, type);
}

export function conditionOf(written: string, scope: Scope): Term {
  return marked(written, () => condition(termOf(parse(written, scope.dialect), scope), scope));
}

export function stored(term: Term, type: Type, scope: Surroundings): Term {
  const { type: from } = term;
  if (type.kind === 'decimal' && (from.kind === 'double' || (from.kind === 'decimal' && from.scale > type.scale)))
    scope.check(
      'A number with more decimals than its column is rounded half away from zero. See that DataStage did not cut it.',
    );
  if (scope.isParallel && from.kind === 'varchar' && lengthOf(from) > lengthOf(type)) {
    scope.check('A text that is longer than its column is cut, as it was.');
    return cast(scope.helper('ds_substring', term, number(1), number(lengthOf(type))), type);
  }
  // DataStage spoils a number that is too large for an Integer, each platform in its own way. Here it stays whole.
  if (scope.isOnLink && type.kind === 'int' && (from.kind === 'varchar' || from.kind === 'bigint'))
    return converted(term, BIGINT);
  return converted(type.kind === 'varchar' ? textOf(term, scope) : term, type);
}

function condition(term: Term, scope: Scope): Term {
  if (term.type.kind === 'varchar' && !scope.isParallel) return basicCondition(term, scope);
  if (term.type.kind === 'varchar')
    scope.check(`The text ${term.text} stands as a condition. It counts as true unless it is empty.`);
  return asCondition(term);
}

function termOf(node: Node, scope: Scope): Term {
  if (!('args' in node)) {
    if (node.kind !== 'name') return node.kind === 'number' ? number(node.text) : constant(requireNoSecret(node.text));
    const key = node.text.toLowerCase();
    return (
      scope.resolve(node.text) ??
      (Object.hasOwn(CONSTANTS, key) ? CONSTANTS[key] : undefined) ??
      refuse(`${node.text} is not known here.`)
    );
  }
  // Only a value that goes straight into the column is rounded for it.
  const inner = node.text === 'if' ? scope : { ...scope, target: undefined };
  const args = (node.text === ':' ? chained(node) : node.args).map((arg) => termOf(arg, inner));
  if (node.kind === 'call') return translatedCall(node.text, args, scope);
  const [a = NULL, b = NULL] = args;
  const numberOf = scope.isParallel ? asNumber : basicNumber;
  switch (node.text) {
    case 'if':
      return choose(...args.map((arg, at) => (at % 2 === 0 && at < args.length - 1 ? condition(arg, scope) : arg)));
    case 'and':
    case 'or':
      return all(node.text, [condition(a, scope), condition(b, scope)]);
    case 'not':
      return not(condition(a, scope));
    case 'is null':
      return isNull(a);
    case ':':
      return joined(...args.map((arg) => textOf(arg, scope)));
    case '[]':
      return translatedCall(['', '', 'Right', 'Substrings', 'Field'][args.length] ?? '[]', args, scope);
    case 'neg': {
      const own = numberOf(a);
      return own.value === undefined || own.rank
        ? { ...own, text: `-${within(own, Infinity)}`, value: undefined, rank: RANKS.sign }
        : number(`-${own.value}`);
    }
    case '^':
      return call('power', DOUBLE, numberOf(a), numberOf(b));
    case '+':
    case '-':
    case '*':
    case '/':
      return arithmetic(node.text, numberOf(a), numberOf(b));
    case 'matches':
      return refuse('Matches has patterns of its own. Write it with match_pattern or match_regex.');
    default:
      return scope.isParallel ? compare(node.text, a, b) : basicComparison(node.text, a, b, scope);
  }
}

function chained(node: Node): Node[] {
  const parts: Node[] = [];
  let left = node;
  for (; left.kind === 'operator' && left.text === ':' && left.args[0]; left = left.args[0])
    parts.unshift(...left.args.slice(1));
  return [left, ...parts];
}

function arithmetic(sign: string, a: Term, b: Term): Term {
  const types = [a.type, b.type];
  const isFloating = types.some(({ kind }) => kind === 'double');
  const type = isFloating ? DOUBLE : types.every(isInteger) && sign !== '/' ? BIGINT : WIDE;
  // Rowline's quotient has six decimals more than its dividend, and DataStage's ten.
  const left = sign === '/' && !isFloating && a.type !== WIDE ? cast(a, WIDE) : a;
  return infix(
    sign,
    sign === '+' || sign === '-' ? RANKS.sum : RANKS.product,
    type === WIDE ? { ...WIDE } : type,
    left,
    b,
  );
}
