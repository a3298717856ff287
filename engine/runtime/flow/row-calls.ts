import { Failure, failureOf } from '../../algebra/failure';
import { isNested } from '../../algebra/nested';
import type { Outside } from '../../algebra/relation';
import { converted, literal, type Value } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { textBatches } from '../../connectors/duckdb/result-text';
import { cast } from '../../sql/duckdb/basics';
import { readShown } from '../../sql/duckdb/nested';
import type { ScalarPrinter } from '../../sql/scalar-printer';
import type { Workplace } from './inputs';

type Outcome = readonly [result: Value, error: Value];

/** Bounds the memory for remembering the results of pure calls. */
const MOST_REMEMBERED = 100_000;

/** The failure of the call for the row of this number, from 0. */
export class CallFailure extends Failure {
  constructor(
    { failureClass, message, place, reason }: Failure,
    readonly row: number,
  ) {
    super(failureClass, message, place, reason);
  }
}

/** Makes the node's call for each wanted row of a scratch table, in their order. Gives a query for the node's rows. */
export async function performRowCalls(
  node: Outside,
  rows: string,
  printer: ScalarPrinter,
  { frame, session, bench }: Workplace,
): Promise<string> {
  const { call, wanted, site } = node;
  const outcomeOf = async (values: readonly Value[], row: number): Promise<Outcome> => {
    try {
      const args = call.args.map(({ type }, at) => literal(values[at] ?? null, type));
      return [await session.evaluator.evaluate({ ...call, args }, frame, site), null];
    } catch (error) {
      const failure = failureOf(error);
      if (!node.error || !failure?.isCaughtBy(['execution', 'raised']))
        throw failure ? new CallFailure(failure.within(site), row) : error;
      return [null, failure.within(site).message];
    }
  };
  const args = call.args.map((arg) => `, ${printer.print(converted(arg, VARCHAR), site)}`).join('');
  const calls = await bench.connection.run(
    `SELECT rowid${args} FROM ${rows} WHERE ${printer.print(wanted, site)} ORDER BY rowid`,
  );
  const results = await bench.scratchTable('(row BIGINT, result VARCHAR, error VARCHAR)');
  const appender = await bench.connection.appender(results);
  const remembered = new Map<string, Outcome>();
  try {
    for await (const batch of textBatches(calls)) {
      for (const [row, ...values] of batch) {
        const key = JSON.stringify(values);
        const outcome = remembered.get(key) ?? (await outcomeOf(values, Number(row)));
        if (call.pure && remembered.size < MOST_REMEMBERED) remembered.set(key, outcome);
        appender.appendBigInt(BigInt(row ?? 0));
        for (const text of outcome) appender.appendValue(text);
        appender.endRow();
      }
      await session.pause();
    }
  } finally {
    appender.closeSync();
  }
  const { type } = call;
  const result = isNested(type)
    ? readShown('r.result', type)
    : type.kind === 'blob'
      ? 'from_hex(r.result)'
      : cast('r.result', type);
  return `SELECT t.*, ${result}${node.error ? ', r.error' : ''} FROM ${rows} t LEFT JOIN ${results} r ON r.row = t.rowid ORDER BY t.rowid`;
}
