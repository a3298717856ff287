import { and, field, goesOnAfter, holds, onlyIf, rowOf, TRUE } from './build';
import type { Site } from './relation';
import { INVALID, operandsOf, partsOf, rewrite, someOf, type Composite, type Local, type Scalar } from './scalar';

/** Up to this many `let`s within each other are quicker as they are. */
const HARMLESS_DEPTH = 3;
/** How many times as long the body of a loop takes to plan. That of a `let` takes twice as long. */
const LOOP_FACTOR = 5;

/**
 * The same value, with its `let`s one after another instead of within each other. Each becomes a lambda, and the time
 * and memory that DuckDB takes to plan double with every lambda that stands in another's body.
 */
export function flattened(scalar: Scalar): Scalar {
  return depthOf(scalar) > HARMLESS_DEPTH ? chained(scalar) : scalar;
}

/** The number of parts, each weighed by the lambdas that stay around it. */
export function planningCost(scalar: Scalar): number {
  const cost = (part: Scalar): number => {
    const factor = part.kind === 'let' ? 2 : part.kind === 'loop' ? LOOP_FACTOR : 1;
    return operandsOf(part).reduce((sum, operand, at) => sum + cost(operand) * (at > 0 ? factor : 1), 1);
  };
  return cost(flattened(scalar));
}

function depthOf(scalar: Scalar): number {
  const inner = scalar.kind === 'let' ? 1 : scalar.kind === 'loop' ? HARMLESS_DEPTH : 0;
  return operandsOf(scalar).reduce((most, operand, at) => Math.max(most, depthOf(operand) + (at > 0 ? inner : 0)), 0);
}

interface Binding {
  readonly local: Local;
  readonly value: Scalar;
}

/** Where a part stands: when it is reached, whom its errors name, and what the locals around it have become. */
interface Position {
  readonly reached: Scalar;
  readonly sites: readonly Site[];
  readonly locals: ReadonlyMap<Scalar, Scalar>;
}

function chained(scalar: Scalar, locals: Position['locals'] = new Map()): Scalar {
  const hoister = new Hoister();
  const result = hoister.plain(scalar, { reached: TRUE, sites: [], locals });
  return inTurn(hoister.bindings, result);
}

function hasLet(scalar: Scalar): boolean {
  return someOf(scalar, ({ kind }) => kind === 'let');
}

/** Takes the `let`s out of an expression. Each value is still evaluated only where it was reached. */
class Hoister {
  readonly bindings: Binding[] = [];

  plain(part: Scalar, position: Position): Scalar {
    const { locals, sites } = position;
    if (!('args' in part) || !hasLet(part)) return rewrite(part, (each) => locals.get(each));
    const [first = INVALID, ...others] = part.args;
    switch (part.kind) {
      case 'let': {
        const value = this.hold(this.plain(first, position), position);
        return this.plain(others[0] ?? INVALID, { ...position, locals: new Map(locals).set(part.local, value) });
      }
      case 'sited':
        return { ...part, args: [this.plain(first, { ...position, sites: [part.site, ...sites] })] };
      case 'loop':
        return { ...part, args: [this.plain(first, position), ...others.map((each) => chained(each, locals))] };
      case 'attempt':
      case 'aggregate':
      case 'window':
        return { ...part, args: part.args.map((each) => chained(each, locals)) };
      default:
        return { ...part, args: this.operands(part, position) };
    }
  }

  private operands(part: Composite, position: Position): Scalar[] {
    const goesOn = goesOnAfter(part);
    if (!goesOn) return part.args.map((arg) => this.plain(arg, position));
    const last = part.args.findLastIndex(hasLet);
    let [next, chosen] = [position, position];
    return part.args.map((arg, at) => {
      if (part.kind === 'choice' && at % 2 === 1) return this.plain(arg, chosen);
      if (at >= last) return this.plain(arg, next);
      const reached = this.hold(next.reached, { ...next, reached: TRUE });
      const value = this.hold(this.plain(arg, { ...next, reached }), { ...next, reached });
      chosen = { ...next, reached: and(reached, holds(value)) };
      next = { ...next, reached: and(reached, goesOn(value)) };
      return value;
    });
  }

  private hold(plain: Scalar, { reached, sites }: Position): Scalar {
    if (!('args' in plain)) return plain;
    const { type } = plain;
    const value = sites.reduce<Scalar>((inner, site) => ({ kind: 'sited', site, args: [inner], type }), plain);
    const local: Local = { kind: 'local', type };
    this.bindings.push({ local, value: onlyIf(reached, value) });
    return local;
  }
}

/** Each turn makes a row of its own values and of those that are still needed, from the row of the turn before. */
function inTurn(bindings: readonly Binding[], result: Scalar): Scalar {
  const turns: Binding[][] = [];
  const lastRead = new Map<Scalar, number>();
  for (const binding of bindings) {
    const read = partsOf(binding.value).filter(({ kind }) => kind === 'local');
    const turn = turns.at(-1);
    if (turn && !turn.some(({ local }) => read.includes(local))) turn.push(binding);
    else turns.push([binding]);
    for (const local of read) lastRead.set(local, turns.length - 1);
  }
  for (const part of partsOf(result)) lastRead.set(part, turns.length);

  let row: Scalar | undefined;
  let fields: Scalar[] = [];
  const after = (body: Scalar): Scalar => {
    if (!row) return body;
    const local: Local = { kind: 'local', type: row.type };
    const read = rewrite(body, (part) => (fields.includes(part) ? field(local, fields.indexOf(part)) : undefined));
    return { kind: 'let', local, args: [row, read], type: body.type };
  };
  turns.forEach((turn, at) => {
    const needed = fields.filter((local) => (lastRead.get(local) ?? 0) > at);
    row = after(rowOf([...needed, ...turn.map(({ value }) => value)]));
    fields = [...needed, ...turn.map(({ local }) => local)];
  });
  return after(result);
}
