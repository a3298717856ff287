import { number } from '../algebra/build';
import { sourceColumn } from '../algebra/column';
import { failingAt } from '../algebra/failure';
import { mapping, project, series, type Relation, type Site } from '../algebra/relation';
import {
  converted,
  literal,
  operandsOf,
  partsOf,
  someOf,
  type Composite,
  type Scalar,
  type Value,
} from '../algebra/scalar';
import { BIGINT, VARCHAR } from '../algebra/types';
import { DuckDbFailure, type Connection } from '../connectors/duckdb/connection';
import { Turns } from '../connectors/turns';
import { translationOf } from '../functions';
import { Computation, needsNodes } from '../idioms/computation';
import { duckdb } from '../sql/duckdb';
import { ScalarPrinter, type PrintContext } from '../sql/scalar-printer';
import { prepared } from './prepared';
import type { Frame } from './frame';
import { ownFailure } from './statement-failure';

/** What an expression may need beyond computing. */
export interface Host {
  call(name: string, args: readonly Value[], frame: Frame): Promise<Value>;
  /** The one value of a relation. */
  select(relation: Relation, frame: Frame): Promise<Value>;
}

/** Evaluates expressions outside a dataflow's statement. DuckDB does the computing, so each has the meaning that it has there. */
export class Evaluator {
  private readonly turns = new Turns();

  constructor(
    private readonly connection: Connection,
    private readonly host: Host,
  ) {}

  evaluate(scalar: Scalar, frame: Frame, site: Site): Promise<Value> {
    return failingAt(site, async () => {
      if (scalar.kind === 'literal') return scalar.value;
      if (scalar.kind === 'variable') return frame.valueOf(scalar.name);
      const isStepwise =
        'args' in scalar &&
        scalar.kind !== 'let' &&
        partsOf(scalar).some((part) => part.kind === 'constant' || needsNodes(part));
      return isStepwise ? this.stepwise(scalar, frame, site) : this.atOnce(scalar, frame, site);
    });
  }

  async holds(
    { condition, site }: { readonly condition: Scalar; readonly site: Site },
    frame: Frame,
  ): Promise<boolean> {
    frame.tick();
    return (await this.evaluate(condition, frame, site)) === 'true';
  }

  /** Evaluates it as a dataflow would, in one statement. */
  async atOnce(scalar: Scalar, frame: Frame, site: Site): Promise<Value> {
    const value = converted(scalar, VARCHAR);
    if (someOf(scalar, needsNodes)) {
      const computation = new Computation(
        series(sourceColumn({ name: '', type: BIGINT, origin: site }), number(1), site),
        site,
      );
      const mappings = computation.map([mapping('', value, site)]);
      return this.host.select(project(computation.rows, mappings, site), frame);
    }
    const values: KnownValues = new Map();
    await this.addConstants([[scalar, site]], frame, values);
    const printer = new ScalarPrinter(printContext(values, frame));
    const sql = `SELECT ${printer.print(value, site)}`;
    try {
      return (await this.turns.take(() => this.connection.rows(sql)))[0]?.[0] ?? null;
    } catch (error) {
      throw error instanceof DuckDbFailure ? ownFailure(error, printer) : error;
    }
  }

  /** Printing these expressions needs the values of their constants. */
  async addConstants(scalars: readonly (readonly [Scalar, Site])[], frame: Frame, values: KnownValues): Promise<void> {
    const visit = async (scalar: Scalar, site: Site): Promise<void> => {
      if (scalar.kind !== 'constant') for (const operand of operandsOf(scalar)) await visit(operand, site);
      else if (!values.has(scalar)) values.set(scalar, await this.evaluate(scalar, frame, site));
    };
    for (const [scalar, site] of scalars) await visit(scalar, site);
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
      if (scalar.kind !== 'outside' && 'name' in scalar && decides(scalar.name, next)) return next;
      values.push(next);
    }
    if (scalar.kind === 'outside') return this.host.call(scalar.name, values, frame);
    return this.atOnce({ ...scalar, args: args.map(({ type }, at) => literal(values[at] ?? null, type)) }, frame, site);
  }
}

/** Those of constants, and by their names those of variables. */
export type KnownValues = Map<Scalar | string, Value>;

export function printContext(values: KnownValues, frame: Frame): PrintContext {
  const valueOf = (scalar: Scalar): Value => {
    if (scalar.kind === 'literal') return scalar.value;
    // A parallel branch may change a global between two statements of one dataflow.
    if (scalar.kind === 'variable' && !values.has(scalar.name)) values.set(scalar.name, frame.valueOf(scalar.name));
    return prepared(values, scalar.kind === 'variable' ? scalar.name : scalar);
  };
  return { dialect: duckdb, translation: translationOf, valueOf };
}

function decides(name: string, operand: Value): boolean {
  return name === 'coalesce'
    ? operand !== null
    : name === 'and'
      ? operand === 'false'
      : name === 'or' && operand === 'true';
}
