import type { Expression, Operator, Ordering } from './ast';
import type { Report } from './diagnostics';
import { spanning, type Located, type Span } from './place';
import { stringParts } from './text-parts';
import { TokenStream } from './token-stream';
import type { YamlText } from './yaml-tree';
import { isWord } from './words';

/** Always gives a tree: after a syntax error it is `invalid`. */
export function parseExpression(node: YamlText, report: Report): Expression {
  const tokens = new TokenStream(node, report);
  const parsed = tokens.attempt(() => whole(tokens, expression(tokens))) ?? wreck(tokens, 0, Infinity, node.span);
  if (/^\d{4}-\d\d?-\d\d?$/.test(node.value) || (parsed.kind === 'number' && /^('|"0\d)/.test(node.source))) {
    report(
      'lost-quotes',
      node.span,
      `This is computed as a number. If text or a date is meant, write "'${node.value}'".`,
    );
  }
  return parsed.kind === 'column' && node.style === 'single' ? { ...parsed, lostQuotes: true } : parsed;
}

/** An expression that `asc` or `desc` may follow. */
export function parseOrdering(node: YamlText, report: Report): Ordering {
  const tokens = new TokenStream(node, report);
  const parsed = tokens.attempt(() => {
    const key = expression(tokens);
    return whole(tokens, { expression: key, descending: !tokens.accept('asc') && tokens.accept('desc') });
  });
  return parsed ?? { expression: wreck(tokens, 0, Infinity, node.span), descending: false };
}

export function expression(tokens: TokenStream): Expression {
  return tokens.nested(() => series(tokens, 'or', () => series(tokens, 'and', () => negation(tokens))));
}

/** Goes over tokens that could not be parsed, and picks out what looks like a column, a variable or a call. */
export function wreck(tokens: TokenStream, from: number, to: number, span: Span): Expression {
  const names: Expression[] = [];
  const seesName = (): boolean => tokens.next.kind === 'word' || tokens.next.kind === 'quoted-name';
  for (tokens.rewind(from); !tokens.finished && tokens.taken < to;) {
    if (tokens.next.kind === 'variable' || tokens.next.kind === 'string') names.push(primary(tokens));
    else if (seesName()) {
      const first = name(tokens, '');
      const second = tokens.accept('.') && seesName() ? name(tokens, '') : undefined;
      if (second) {
        let path: Expression = { kind: 'column', qualifier: first, name: second, span: tokens.since(first.span) };
        while (tokens.accept('.') && seesName())
          path = { kind: 'member', of: path, name: name(tokens, ''), span: tokens.since(first.span) };
        names.push(path);
      } else if (tokens.accept('(')) names.push({ kind: 'call', name: first, args: [], span: first.span });
      else names.push({ kind: 'column', name: first, span: first.span });
    } else tokens.take();
  }
  return { kind: 'invalid', names, span };
}

/** A name as an expression has to write it. */
export function writtenName(name: string): string {
  const isKeyword = [...RESERVED, 'null', 'true', 'false'].includes(name.toLowerCase());
  return isWord(name) && !isKeyword ? name : `"${name.replaceAll('"', '""')}"`;
}

export const MAX_CHAIN = 500;
const RESERVED = ['and', 'or', 'not', 'is', 'in', 'like', 'between'];
const COMPARISONS = ['=', '!=', '<>', '<', '<=', '>', '>=', 'like'] as const;

function whole<T>(tokens: TokenStream, parsed: T): T {
  if (!tokens.finished) tokens.unexpected('an operator');
  return parsed;
}

function operation(operator: Operator, args: Expression[], span: Span): Expression {
  return { kind: 'operation', operator, args, span };
}

function series(tokens: TokenStream, operator: 'or' | 'and' | '||', operand: () => Expression): Expression {
  const start = tokens.next.span;
  const first = operand();
  const args = [first];
  while (tokens.accept(operator)) args.push(operand());
  return args.length === 1 ? first : operation(operator, args, tokens.since(start));
}

function negation(tokens: TokenStream): Expression {
  const start = tokens.next.span;
  if (!tokens.accept('not')) return comparison(tokens);
  const operand = tokens.nested(() => negation(tokens));
  return operation('not', [operand], tokens.since(start));
}

function comparison(tokens: TokenStream): Expression {
  const start = tokens.next.span;
  const left = concatenation(tokens);
  const test = (operator: Operator, negated: boolean, rest: Expression[]): Expression => {
    const span = tokens.since(start);
    const tested = operation(operator, [left, ...rest], span);
    return negated ? operation('not', [tested], span) : tested;
  };
  if (tokens.accept('is')) {
    const negated = tokens.accept('not');
    tokens.expect('null');
    return test('is null', negated, []);
  }
  const negated = tokens.accept('not');
  if (tokens.accept('in')) {
    tokens.expect('(');
    return test('in', negated, untilClosed(tokens));
  }
  if (tokens.accept('between')) {
    const low = concatenation(tokens);
    tokens.expect('and');
    return test('between', negated, [low, concatenation(tokens)]);
  }
  if (negated && !tokens.sees('like')) tokens.unexpected("'in', 'like' or 'between'");
  const operator = COMPARISONS.find((symbol) => tokens.accept(symbol));
  return operator ? test(operator === '<>' ? '!=' : operator, negated, [concatenation(tokens)]) : left;
}

function concatenation(tokens: TokenStream): Expression {
  return series(tokens, '||', () =>
    chain(tokens, ['+', '-'], () => chain(tokens, ['*', '/', '%'], () => signed(tokens))),
  );
}

function chain(tokens: TokenStream, operators: Operator[], operand: () => Expression): Expression {
  const start = tokens.next.span;
  let left = operand();
  for (let length = 0; ; length++) {
    const operator = operators.find((symbol) => tokens.accept(symbol));
    if (!operator) return left;
    if (length === MAX_CHAIN) tokens.fail(left.span, `This has over ${MAX_CHAIN} terms. Split it up.`, 'too-large');
    left = operation(operator, [left, operand()], tokens.since(start));
  }
}

function signed(tokens: TokenStream): Expression {
  const start = tokens.next.span;
  if (!tokens.sees('-') && !tokens.sees('+')) return primary(tokens);
  const sign = tokens.take().text;
  const operand = tokens.nested(() => signed(tokens));
  if (sign === '+') return operand;
  // A negative constant stays a constant, so that `round(x, -2)` knows its scale and the smallest bigint can be written.
  return operand.kind === 'number' && !operand.text.startsWith('-')
    ? { kind: 'number', text: `-${operand.text}`, span: tokens.since(start) }
    : operation('negate', [operand], tokens.since(start));
}

function primary(tokens: TokenStream): Expression {
  const { kind, text, span, offset } = tokens.next;
  if (tokens.accept('(')) {
    const inner = expression(tokens);
    tokens.expect(')');
    return inner;
  }
  if (tokens.accept('[')) {
    return { kind: 'list', items: tokens.accept(']') ? [] : untilClosed(tokens, ']'), span: tokens.since(span) };
  }
  if (tokens.accept('null')) return { kind: 'null', span };
  if (tokens.accept('true') || tokens.accept('false')) return { kind: 'boolean', value: /^t/i.test(text), span };
  if (kind === 'number') return { kind, text: tokens.take().text, span };
  if (kind === 'variable') return { kind, name: tokens.take().text, span };
  if (kind === 'string') {
    const inside = tokens.take().text.slice(1, -1);
    const parts = stringParts(inside, (start, end) => tokens.spanOf(offset + 1 + start, offset + 1 + end));
    return { kind: 'text', parts, span };
  }
  if (RESERVED.some((word) => tokens.sees(word))) tokens.unexpected('a value');
  const first = name(tokens, 'a value');
  if (kind === 'word' && tokens.accept('(')) {
    return members({ kind: 'call', name: first, args: callArguments(tokens), span: tokens.since(span) }, tokens);
  }
  if (!tokens.accept('.')) return { kind: 'column', name: first, span };
  const second = name(tokens, "a column's name");
  return members({ kind: 'column', qualifier: first, name: second, span: spanning(span, second.span) }, tokens);
}

function members(of: Expression, tokens: TokenStream): Expression {
  if (!tokens.accept('.')) return of;
  const member = name(tokens, "a column's name");
  return tokens.nested(() =>
    members({ kind: 'member', of, name: member, span: spanning(of.span, member.span) }, tokens),
  );
}

function name(tokens: TokenStream, wanted: string): Located<string> {
  if (tokens.next.kind !== 'word' && tokens.next.kind !== 'quoted-name') tokens.unexpected(wanted);
  const { kind, text, span } = tokens.take();
  return { value: kind === 'word' ? text : text.slice(1, -1).replaceAll('""', '"'), span };
}

function callArguments(tokens: TokenStream): Expression[] {
  const { span } = tokens.next;
  if (tokens.accept(')')) return [];
  if (!tokens.accept('*')) return untilClosed(tokens);
  tokens.expect(')');
  return [{ kind: 'star', span }];
}

function untilClosed(tokens: TokenStream, end = ')'): Expression[] {
  const items = [expression(tokens)];
  while (tokens.accept(',')) items.push(expression(tokens));
  if (!tokens.accept(end)) tokens.unexpected(`',' or '${end}'`);
  return items;
}
