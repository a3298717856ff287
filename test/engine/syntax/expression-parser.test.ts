import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { Expression } from '../../../engine/syntax/ast';
import { reportInto, type Diagnostic } from '../../../engine/syntax/diagnostics';
import { parseExpression } from '../../../engine/syntax/expression-parser';
import { parseScript } from '../../../engine/syntax/script-parser';
import { plainText } from '../../../engine/syntax/yaml-tree';

function parseWith<T>(
  parse: (node: ReturnType<typeof plainText>, report: ReturnType<typeof reportInto>) => T,
  text: string,
) {
  const diagnostics: Diagnostic[] = [];
  return { tree: parse(plainText(text, { start: 0, end: text.length }), reportInto(diagnostics, 'file')), diagnostics };
}

function lisp(node: Expression): string {
  if (node.kind === 'operation') return `(${node.operator} ${node.args.map(lisp).join(' ')})`;
  if (node.kind === 'call') return `(${[node.name.value, ...node.args.map(lisp)].join(' ')})`;
  if (node.kind === 'column') return [node.qualifier?.value ?? [], node.name.value].flat().join('.');
  if (node.kind === 'text')
    return JSON.stringify(node.parts.map((part) => (typeof part === 'string' ? part : `<${part.name}>`)).join(''));
  return node.kind === 'number' ? node.text : node.kind === 'variable' ? node.name : node.kind;
}

interface Sample {
  text: string;
  tree: string;
  /** How tightly its outermost operator binds. */
  level: number;
}

const LEVELS = [['or'], ['and'], [], ['=', '!=', '<', '<=', '>', '>=', 'like'], ['||'], ['+', '-'], ['*', '/', '%']];
const atom = (text: string, tree = text): Sample => ({ text, tree, level: 9 });
const atLeast = (level: number, sample: Sample) => (sample.level < level ? `(${sample.text})` : sample.text);

/** Writes a random tree with no more parentheses than the language's precedence needs. */
const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
  sample: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom(
      atom('1.10'),
      atom('007'),
      atom('a'),
      atom('Größe'),
      atom('S.b'),
      atom('"or ""x"""', 'or "x"'),
      atom('$v'),
      atom('$$P'),
      atom('NULL', 'null'),
    ),
    fc
      .string({ unit: fc.constantFrom(..."a '\\#\n(é") })
      .map((text) => atom(`'${text.replace(/['\\]/g, '$&$&')}'`, JSON.stringify(text))),
    fc
      .array(tie('sample'), { maxLength: 3 })
      .map((args) =>
        atom(`f(${args.map(({ text }) => text).join(',')})`, `(${['f', ...args.map(({ tree }) => tree)].join(' ')})`),
      ),
    tie('sample').map((inner) => ({ text: `NOT ${atLeast(2, inner)}`, tree: `(not ${inner.tree})`, level: 2 })),
    tie('sample').map((inner) => ({ text: `${atLeast(4, inner)} is null`, tree: `(is null ${inner.tree})`, level: 3 })),
    {
      weight: 6,
      arbitrary: fc
        .tuple(
          tie('sample'),
          fc.constantFrom(...LEVELS.flat()),
          tie('sample'),
          fc.constantFrom(' ', '\n', ' # note\r\n'),
        )
        .map(([left, operator, right, gap]) => {
          const level = LEVELS.findIndex((operators) => (operators as string[]).includes(operator));
          const text = [atLeast(level >= 5 ? level : level + 1, left), operator, atLeast(level + 1, right)].join(gap);
          return { text, tree: `(${operator} ${left.tree} ${right.tree})`, level };
        }),
    },
  ),
}));

const PIECES =
  "a S . $v $$ 1 1e ' '' \" \\ ( ) , ; * - || = < and not is null in between if else while begin end # \n [$v] 😀".split(
    ' ',
  );
const soup = fc.array(fc.constantFrom(...PIECES, ' '), { maxLength: 25 }).map((pieces) => pieces.join(''));

describe('the expression parser', () => {
  it('reads back any tree that is written out', () => {
    const readsBack = fc.property(sample, ({ text, tree }) => {
      const parsed = parseWith(parseExpression, text);
      assert.deepEqual([lisp(parsed.tree), parsed.diagnostics], [tree, []]);
    });
    fc.assert(readsBack, { numRuns: 2000 });
  });

  it('gives a tree or one placed error for any text, and never throws', () => {
    const copes = fc.property(soup, (text) => {
      const { tree, diagnostics } = parseWith(parseExpression, text);
      assert.equal(diagnostics.length, tree.kind === 'invalid' ? 1 : 0);
      for (const { span } of [...diagnostics, ...parseWith(parseScript, text).diagnostics]) {
        assert.ok(span.start >= 0 && span.start <= span.end && span.end <= text.length);
      }
    });
    fc.assert(copes, { numRuns: 5000 });
  });

  for (const [text, tree] of [
    ['a between 1 and 2 and b', '(and (between a 1 2) b)'],
    ['a NOT IN (1, 2)', '(not (in a 1 2))'],
    ['a <> -b * -2', '(!= a (* (negate b) -2))'],
    ['count(*)', '(count star)'],
    ["'[$a] {$$B} [x] \\d'", '"<$a> <$$B> [x] \\\\d"'],
  ]) {
    it(`reads ${text}`, () => assert.equal(lisp(parseWith(parseExpression, text).tree), tree));
  }

  it('refuses deep nesting and long chains at once', () => {
    for (const text of ['('.repeat(100_000), `${'-'.repeat(100_000)}1`, `${'1+'.repeat(100_000)}1`]) {
      assert.deepEqual(
        parseWith(parseExpression, text).diagnostics.map(({ code }) => code),
        ['too-large'],
      );
    }
  });

  it('goes on with the next statement after an error in a script', () => {
    const { tree, diagnostics } = parseWith(parseScript, '$a = 1 +; if ($a = 1) begin print(1); end else $a = 2;');
    assert.deepEqual([tree.map(({ kind }) => kind), diagnostics.map(({ span }) => span.start)], [['call', 'if'], [8]]);
  });
});
