import type { CatchClause, Expression, Statement } from './ast';
import type { Report } from './diagnostics';
import { expression, wreck } from './expression-parser';
import { TokenStream } from './token-stream';
import type { YamlText } from './yaml-tree';

/** A statement that cannot be parsed is the call of an invalid expression. After a syntax error it goes on at the next `;`. */
export function parseScript(node: YamlText, report: Report): Statement[] {
  return statements(new TokenStream(node, report), false);
}

function statements(tokens: TokenStream, inBlock: boolean): Statement[] {
  const parsed: Statement[] = [];
  const atEnd = (): boolean => tokens.finished || (inBlock && tokens.sees('end'));
  while (!atEnd()) {
    const [from, { span }] = [tokens.taken, tokens.next];
    const next = tokens.attempt(() => statement(tokens));
    if (!next) while (!atEnd() && tokens.take().text !== ';');
    parsed.push(next ?? { kind: 'call', call: wreck(tokens, from, tokens.taken, span), span });
  }
  return parsed;
}

function statement(tokens: TokenStream): Statement {
  const { kind, text, span } = tokens.next;
  const inner = (): Statement => tokens.nested(() => statement(tokens));
  if (tokens.accept('begin')) {
    const body = tokens.nested(() => statements(tokens, true));
    tokens.expect('end');
    tokens.accept(';');
    return { kind: 'block', statements: body, span: tokens.since(span) };
  }
  if (tokens.accept('if')) {
    const condition = parenthesised(tokens);
    const then = inner();
    const otherwise = tokens.accept('else') ? inner() : undefined;
    return { kind: 'if', condition, then, otherwise, span: tokens.since(span) };
  }
  if (tokens.accept('while')) {
    return { kind: 'while', condition: parenthesised(tokens), body: inner(), span: tokens.since(span) };
  }
  if (tokens.accept('try')) {
    const body = inner();
    const catches: CatchClause[] = [];
    tokens.expect('catch');
    do catches.push({ errors: errorClasses(tokens), handler: inner() });
    while (tokens.accept('catch'));
    return { kind: 'try', body, catches, span: tokens.since(span) };
  }
  if (tokens.accept('return')) {
    const value = tokens.accept(';') ? undefined : terminated(tokens, expression(tokens));
    return { kind: 'return', value, span: tokens.since(span) };
  }
  if (kind === 'variable') {
    tokens.take();
    tokens.expect('=');
    const value = terminated(tokens, expression(tokens));
    return { kind: 'assign', variable: { value: text, span }, value, span: tokens.since(span) };
  }
  const call = kind === 'word' ? expression(tokens) : tokens.unexpected('a statement');
  if (call.kind !== 'call') {
    tokens.fail(span, 'Expected a statement: `$variable = value;`, a call, `if`, `while`, `try`, `return` or `begin`.');
  }
  return { kind: 'call', call: terminated(tokens, call), span: tokens.since(span) };
}

function errorClasses(tokens: TokenStream): CatchClause['errors'] {
  const classes = [];
  tokens.expect('(');
  do {
    const { text, span } =
      tokens.next.kind === 'word' ? tokens.take() : tokens.unexpected("'all' or a class of errors");
    classes.push({ value: text, span });
  } while (tokens.accept(','));
  tokens.expect(')');
  return classes;
}

function parenthesised(tokens: TokenStream): Expression {
  tokens.expect('(');
  const condition = expression(tokens);
  tokens.expect(')');
  return condition;
}

function terminated(tokens: TokenStream, value: Expression): Expression {
  tokens.expect(';');
  return value;
}
