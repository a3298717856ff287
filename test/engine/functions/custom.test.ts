import fc from 'fast-check';
import assert from 'node:assert/strict';
import { flowOver, tableFile, type Input } from '../../support/flows';
import type { Files } from '../../support/folders';
import { Sandbox, table } from '../../support/sandbox';

function custom(name: string, script: string, keys: object = {}): Files {
  const all = {
    parameters: { $p: 'bigint' },
    returns: 'bigint',
    variables: { $a: 'bigint', $b: 'bigint' },
    ...keys,
    script,
  };
  return { [`${name}.function.yaml`]: JSON.stringify(all) };
}

const numbers = (...values: (number | '')[]): Input => ['n int; x int', ...values.map((x, at) => `${at},${x}`)];
const calling = (files: Files, input: Input, keys = '', call = 'f(x)') =>
  flowOver({ In: input }, `Out: { type: query, from: In, select: { y: "${call}" }${keys} }`, files);
const job = (script: string, variables = {}) => ({
  'Job.job.yaml': JSON.stringify({ variables, steps: [{ script }] }),
});

type Variables = Record<string, number | null>;
interface Piece<T> {
  text: string;
  run(variables: Variables): T;
}
type Ending = { result: number | null } | undefined;

/** Random scripts, each with its meaning as a JavaScript function. */
function scripts() {
  const variable = fc.constantFrom('$p', '$a', '$b');
  const atom = fc.oneof(
    variable.map((name): Piece<number | null> => ({ text: name, run: (all) => all[name] })),
    fc.integer({ min: 0, max: 4 }).map((value) => ({ text: String(value), run: () => value })),
  );
  const operator = fc.constantFrom('+', '-', '%');
  const value = fc.tuple(atom, operator, atom).map(([left, sign, right]): Piece<number | null> => ({
    text: `${left.text} ${sign} ${right.text}`,
    run(all) {
      const [a, b] = [left.run(all), right.run(all)];
      if (a === null || b === null) return null;
      if (sign === '%' && b === 0) throw new Error('Division by zero');
      return (sign === '+' ? a + b : sign === '-' ? a - b : a % b) + 0;
    },
  }));
  const isLarge = (test: Piece<number | null>, all: Variables) => (test.run(all) ?? 0) > 1;

  const statement = (depth: number): fc.Arbitrary<Piece<Ending>> => {
    const assign = fc.tuple(variable, value).map(([name, { text, run }]) => ({
      text: `${name} = ${text};`,
      run: (all: Variables) => void (all[name] = run(all)),
    }));
    const ends = value.map(({ text, run }) => ({
      text: `return ${text};`,
      run: (all: Variables) => ({ result: run(all) }),
    }));
    const raises = fc.constant({ text: "raise_exception('No');", run: (): Ending => assert.fail('No') });
    if (depth === 0) return fc.oneof({ arbitrary: assign, weight: 8 }, { arbitrary: ends, weight: 2 }, raises);
    const inner = block(depth - 1);
    const counter = `$i${depth}`;
    return fc.oneof(
      assign,
      fc.tuple(value, inner, inner).map(([test, yes, no]) => ({
        text: `if (${test.text} > 1) ${yes.text} else ${no.text}`,
        run: (all: Variables) => (isLarge(test, all) ? yes : no).run(all),
      })),
      fc.tuple(value, inner).map(([test, body]) => ({
        text: `${counter} = 0; while (${counter} < 3 and ${test.text} > 1) begin ${counter} = ${counter} + 1; ${body.text} end`,
        run(all: Variables) {
          let ending: Ending;
          for (let round = 0; !ending && round < 3 && isLarge(test, all); round++) ending = body.run(all);
          return ending;
        },
      })),
      fc.tuple(inner, inner).map(([body, handler]) => ({
        text: `try ${body.text} catch (all) ${handler.text}`,
        run(all: Variables) {
          try {
            return body.run(all);
          } catch {
            return handler.run(all);
          }
        },
      })),
    );
  };
  const block = (depth: number): fc.Arbitrary<Piece<Ending>> =>
    fc.array(statement(depth), { minLength: 1, maxLength: 3 }).map((statements) => ({
      text: `begin ${statements.map(({ text }) => text).join(' ')} end`,
      run: (all) => statements.reduce<Ending>((ending, each) => ending ?? each.run(all), undefined),
    }));
  return block(2);
}

describe('a custom function', () => {
  it('means the same as part of a query, statement by statement, and in JavaScript', async function () {
    const numRuns = Number(process.env.RUNS ?? 1) * 15;
    this.timeout(numRuns * 10_000);
    const args = [0, 1, 2, 5, -3, null];
    const variables = {
      $a: { type: 'bigint', default: 1 },
      $b: { type: 'bigint', default: 3 },
      $i1: 'int',
      $i2: 'int',
    };
    const agrees = fc.asyncProperty(scripts(), async ({ text, run }) => {
      const expected = args.flatMap((x, n) => {
        const all: Variables = { $p: x, $a: 1, $b: 3 };
        try {
          const { result } = run(all) ?? { result: all.$a === null || all.$b === null ? null : all.$a * 100 + all.$b };
          return [[String(n), result?.toString() ?? null]];
        } catch {
          return [];
        }
      });
      // Only the runtime can read the environment, so the second is never part of a query.
      for (const start of ['', "get_env('HOME');"]) {
        const sandbox = flowOver(
          { In: numbers(...args.map((x) => x ?? '')) },
          'Out: { type: query, from: In, on_error: reject, select: { n: n, y: f(x) } }',
          custom('f', `${start} ${text} return $a * 100 + $b;`, { variables }),
        );
        assert.deepEqual(await sandbox.rows('Out'), expected, `${start} ${text}`);
      }
    });
    await fc.assert(agrees, { numRuns, endOnFailure: true });
  });

  it('has its own copies of its arguments, defaults for the last ones, and NULL if it does not return', async () => {
    const parameters = { $p: 'bigint', $q: { type: 'bigint', default: '$p + 1' } };
    const files = custom('f', '$p = $p * $q; if ($p < 100) return $p;', { parameters });
    const script = "$g = 3; print(f($g) || ' ' || f($g, 2) || ' ' || $g || ' ' || nvl(f(50), -1));";
    assert.deepEqual((await new Sandbox({ ...files, ...job(script, { $g: 'int' }) }).run('Job')).printed, [
      '12 6 3 -1',
    ]);
    assert.deepEqual(await calling(files, numbers(3, 50, '')).rows('Out'), table('12', '', ''));
  });

  it('may call itself and others, read globals and look rows up', async () => {
    const sandbox = calling(
      {
        ...custom('fact', 'if ($p <= 1) return 1; return $p * fact($p - 1);'),
        ...custom('f', "return fact($p) + $g + lookup(DWH.t, v, 0, 'NO_CACHE', id, $p);"),
        ...tableFile('t', 'id int; v int'),
        'Job.job.yaml': 'variables: { $g: { type: int, default: 1000 } }\nsteps: [{ run: Flow }]',
      },
      numbers(5, 1, 5, 20),
    );
    await sandbox.query('create table t as select 5 as id, 7 as v');
    assert.deepEqual(await sandbox.rows('Out'), table('1127', '1001', '1127', '2432902008176641000'));
  });

  it('has its effects in the order of the rows, and only for those that reach it', async () => {
    const sandbox = calling(
      custom('f', 'print($p); return $p;'),
      numbers(3, 0, 3, 1),
      '',
      'ifthenelse(x > 0, f(x), 0)',
    );
    assert.deepEqual((await sandbox.run()).printed, ['3', '3', '1']);
  });

  it('names the step, the column and the value when it fails', async () => {
    for (const start of ['', "get_env('HOME');"]) {
      const files = custom('f', `${start} return 10 % $p;`);
      const message = /Step Out, column y: .*Division by zero: 10 % 0/;
      const steps =
        'Out: { type: query, from: In, select: { y: f(x) } }\nSave: { type: target, from: Out, file: out.csv }';
      assert.match(await flowOver({ In: numbers(1, 0) }, steps, files).failure(), message);
      assert.match((await calling(files, numbers(1, 0), ', on_error: reject').rows('Out.rejects'))[0][2]!, message);
    }
  });

  it('may go round 100,000 times, and is stopped after that whatever would catch its errors', async () => {
    const loop = '$a = 0; while ($a != $p) $a = $a + 1; return $a;';
    assert.deepEqual(await calling(custom('f', loop), numbers(100_000, 0, 7)).rows('Out'), table('100000', '0', '7'));
    const files = {
      ...custom('f', `try begin ${loop} end catch (all) return -1;`),
      ...job('try print(f(100001)); catch (all) print(1);'),
    };
    const message = /The loops of f went round over 100,000 times in one call/;
    const runaways = calling(files, numbers(1, -1, 2), ', on_error: reject');
    assert.match(await runaways.failure(), message);
    assert.match(await runaways.failure('Job'), message);
  });

  it('is stopped if it calls itself without end', async () => {
    const sandbox = calling(
      { ...custom('f', 'try return f($p + 1); catch (all) return f($p);'), ...job('print(f(1));') },
      numbers(1),
    );
    for (const name of ['Flow', 'Job'])
      assert.match(await sandbox.failure(name), /over 100 levels deep. Does f call itself without end/);
  });
});
