import { failingAt } from '../algebra/failure';
import type { Site } from '../algebra/relation';
import { converted, literal, operandsOf, partsOf, type Composite, type Scalar, type Value } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { DuckDbFailure, type Connection } from '../connectors/duckdb/connection';
import { findFunction, translationOf } from '../functions';
import { duckdb } from '../sql/duckdb';
import { ScalarPrinter, type PrintContext } from '../sql/scalar-printer';
import type { Frame } from './frame';
import { ownFailure } from './statement-failure';

/** Performs a function that does something outside the query. */
export type Effects = (name: string, args: readonly Value[], frame: Frame) => Value;

/** Evaluates expressions that read no rows. DuckDB does the computing, so each has the meaning that it has in a dataflow. */
export class Evaluator {
  constructor(
    private readonly connection: Connection,
    private readonly effects: Effects,
  ) {}

  evaluate(scalar: Scalar, frame: Frame, site: Site): Promise<Value> {
    return failingAt(site, async () => {
      if (scalar.kind === 'literal') return scalar.value;
      if (scalar.kind === 'variable') return frame.valueOf(scalar.name);
      const isStepwise = 'args' in scalar && partsOf(scalar).some((part) => part.kind === 'constant' || isEffect(part));
      return isStepwise ? this.stepwise(scalar, frame, site) : this.inSql(scalar, frame, site);
    });
  }

  /** What printing these expressions needs to know: the values of their variables and constants. */
  async printContext(scalars: readonly (readonly [Scalar, Site])[], frame: Frame): Promise<PrintContext> {
    const values = new Map<Scalar, Value>();
    const visit = async (scalar: Scalar, site: Site): Promise<void> => {
      if (scalar.kind === 'constant') values.set(scalar, await this.evaluate(scalar, frame, site));
      else for (const operand of operandsOf(scalar)) await visit(operand, site);
    };
    for (const [scalar, site] of scalars) await visit(scalar, site);
    const valueOf = (scalar: Scalar): Value =>
      scalar.kind === 'variable'
        ? frame.valueOf(scalar.name)
        : scalar.kind === 'literal'
          ? scalar.value
          : (values.get(scalar) ?? null);
    return { dialect: duckdb, translation: translationOf, valueOf };
  }

  private async inSql(scalar: Scalar, frame: Frame, site: Site): Promise<Value> {
    const printer = new ScalarPrinter(await this.printContext([], frame));
    try {
      return (await this.connection.rows(`SELECT ${printer.print(converted(scalar, VARCHAR), site)}`))[0]?.[0] ?? null;
    } catch (error) {
      throw error instanceof DuckDbFailure ? ownFailure(error, printer) : error;
    }
  }

  /** One operand at a time, and only those that are needed, so that effects happen in order and when they should. */
  private async stepwise(scalar: Composite, frame: Frame, site: Site): Promise<Value> {
    const value = (operand: Scalar | undefined): Promise<Value> =>
      operand ? this.evaluate(operand, frame, site) : Promise.resolve(null);
    const { args } = scalar;
    if (scalar.kind === 'constant') return value(args[0]);
    if (scalar.kind === 'choice') {
      let at = 0;
      while (at < args.length - 1 && (await value(args[at])) !== 'true') at += 2;
      return value(args[Math.min(at + 1, args.length - 1)]);
    }
    const values: Value[] = [];
    for (const operand of args) {
      const next = await value(operand);
      if ('name' in scalar && decides(scalar.name, next)) return next;
      values.push(next);
    }
    if (scalar.kind === 'call' && isEffect(scalar)) return this.effects(scalar.name, values, frame);
    return this.inSql({ ...scalar, args: args.map(({ type }, at) => literal(values[at] ?? null, type)) }, frame, site);
  }
}

function isEffect(scalar: Scalar): boolean {
  return scalar.kind === 'call' && 'effect' in (findFunction(scalar.name) ?? {});
}

function decides(name: string, operand: Value): boolean {
  return name === 'coalesce'
    ? operand !== null
    : name === 'and'
      ? operand === 'false'
      : name === 'or' && operand === 'true';
}
