import {
  and,
  choose,
  concat,
  FALSE,
  field,
  isGiven,
  isNull,
  letting,
  not,
  number,
  plus,
  rowOf,
  text,
  TRUE,
} from '../algebra/build';
import { commandsIn, MAX_ROUNDS, type Command, type CustomFunction } from '../algebra/program';
import type { Site } from '../algebra/relation';
import { canFail, INVALID, literal, operation, rewrite, type Local, type Scalar } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { counted } from '../syntax/counted';
import { nameKey } from '../syntax/names';
import { attempting } from './attempt';

/** What each variable holds at some point of the script, by its name in lower case. */
type Values = ReadonlyMap<string, Scalar>;

/** The ways out of a statement. Each gives the value of all that follows. */
interface Exits {
  next(values: Values): Scalar;
  return(result: Scalar, values: Values): Scalar;
  /** Left out where an error is not caught. */
  readonly fail?: (message: Scalar, values: Values) => Scalar;
}

/** Two names that no variable can have. */
const ROUNDS = 'rounds';
const MESSAGE = 'error_message';

export function tooManyRounds(name: string): string {
  return `The loops of ${name} went round over ${counted(MAX_ROUNDS, 'time')} in one call. Does one of them never end?`;
}

/**
 * A call of a function as one expression. The function may change nothing but its own variables, and catch only `all`.
 * `expand` does the same for the calls in each of its expressions.
 */
export function inline(custom: CustomFunction, args: readonly Scalar[], expand: (scalar: Scalar) => Scalar): Scalar {
  const declare = (at: number, values: Values): Scalar => {
    const variable = custom.variables[at];
    if (!variable) {
      const nothing = literal(null, custom.returns);
      return new Inliner(custom, expand).run(custom.body, values, { next: () => nothing, return: (result) => result });
    }
    const first =
      args[at] ?? (variable.initial ? expand(filledIn(variable.initial, values)) : literal(null, variable.type));
    return letting(first, (value) => declare(at + 1, assigned(values, variable.name, value)));
  };
  return declare(0, new Map([[ROUNDS, number(0)]]));
}

class Inliner {
  constructor(
    private readonly custom: CustomFunction,
    private readonly expand: (scalar: Scalar) => Scalar,
  ) {}

  run(command: Command | undefined, values: Values, exits: Exits): Scalar {
    switch (command?.kind) {
      case undefined:
        return exits.next(values);
      case 'block':
        return this.sequence(command.commands, values, exits);
      case 'assign':
        return this.evaluate(command.value, command.site, values, exits, (value) =>
          exits.next(assigned(values, command.variable, value)),
        );
      case 'call': {
        // What follows an error is never reached. Any exit will do to give this way its type.
        const after = goesOn(command) ? exits.next(values) : exits.return(literal(null, this.custom.returns), values);
        return this.evaluate(command.call, command.site, values, exits, () => after);
      }
      case 'return':
        return this.evaluate(command.value, command.site, values, exits, (value) => exits.return(value, values));
      case 'if': {
        const branch = (ways: Exits): Scalar =>
          this.evaluate(
            command.condition,
            command.site,
            values,
            ways,
            (condition) =>
              choose(condition, this.run(command.then, values, ways), this.run(command.otherwise, values, ways)),
            true,
          );
        return goesOn(command.then) && goesOn(command.otherwise)
          ? this.joined(command, values, exits, branch)
          : branch(exits);
      }
      case 'while':
        return this.loop(command, values, exits);
      case 'try': {
        const fail = (message: Scalar, now: Values, ways: Exits): Scalar =>
          this.run(command.catches[0]?.handler, assigned(now, MESSAGE, message), ways);
        return this.joined(command, values, exits, (ways) =>
          this.joined(command.body, values, { ...ways, fail: (message, now) => fail(message, now, ways) }, (inner) =>
            this.run(command.body, values, inner),
          ),
        );
      }
    }
  }

  /** `isUsedAtOnce` spares the binding of a value that `then` reads first, and just once. */
  private evaluate(
    scalar: Scalar,
    site: Site,
    values: Values,
    exits: Exits,
    then: (value: Scalar) => Scalar,
    isUsedAtOnce = false,
  ): Scalar {
    const value = this.expand(filledIn(scalar, values));
    const { fail } = exits;
    if (!fail || !canFail(value)) return isUsedAtOnce ? then(value) : letting(value, then);
    const label = site.label && value.kind !== 'raise' ? `${site.label}: ` : '';
    return attempting(value, then, (message) => fail(concat(label, message), values));
  }

  private sequence([first, ...rest]: readonly Command[], values: Values, exits: Exits): Scalar {
    return this.run(
      first,
      values,
      rest.length > 0 ? { ...exits, next: (now) => this.sequence(rest, now, exits) } : exits,
    );
  }

  /** Brings the ways through a statement together in one row, so that what follows it is written only once. */
  private joined(command: Command, values: Values, exits: Exits, body: (exits: Exits) => Scalar): Scalar {
    const state = new State(command, this.custom, values, exits);
    return letting(body(state.exits), (row) => state.resume(row));
  }

  private loop(command: Command & { kind: 'while' }, values: Values, exits: Exits): Scalar {
    const state = new State(command, this.custom, values, exits);
    const first = state.exits.next(values);
    const local: Local = { kind: 'local', type: first.type };
    const now = state.valuesIn(local);
    const rounds = now.get(ROUNDS) ?? INVALID;
    const runaway: Scalar = {
      kind: 'raise',
      cause: 'limit',
      args: [text(tooManyRounds(this.custom.name))],
      type: rounds.type,
    };
    const counting = choose(operation('<', [rounds, number(MAX_ROUNDS)]), plus(rounds, number(1)), runaway);
    const round = letting(counting, (count) => this.run(command.body, assigned(now, ROUNDS, count), state.exits));
    const next = this.evaluate(
      command.condition,
      command.site,
      now,
      state.exits,
      (condition) => choose(condition, round, state.ended(now)),
      true,
    );
    return letting({ kind: 'loop', local, args: [first, state.isRunning(local), next], type: first.type }, (row) =>
      state.resume(row),
    );
  }
}

/** A row that says how a statement ended, and holds the variables that it may have changed. */
class State {
  readonly exits: Exits;
  private readonly names: string[];
  private readonly returns: boolean;

  constructor(
    command: Command,
    private readonly custom: CustomFunction,
    private readonly values: Values,
    private readonly outer: Exits,
  ) {
    const inside = commandsIn(command);
    const changed = inside.flatMap((each) =>
      each.kind === 'assign' ? [nameKey(each.variable)] : each.kind === 'while' ? [ROUNDS] : [],
    );
    this.names = [...new Set(changed)];
    this.returns = inside.some(({ kind }) => kind === 'return');
    this.exits = {
      next: (now) => this.row(now, {}),
      return: (result, now) => this.row(now, { isOver: TRUE, result }),
      fail: outer.fail && ((error, now) => this.row(now, { isOver: TRUE, error })),
    };
  }

  /** A loop whose condition is no longer true. */
  ended(now: Values): Scalar {
    return this.row(now, { isOver: literal(null, TRUE.type) });
  }

  isRunning(row: Scalar): Scalar {
    return not(field(row, 0));
  }

  valuesIn(row: Scalar): Values {
    return new Map([...this.values, ...this.names.map((name, at) => [name, field(row, 3 + at)] as const)]);
  }

  resume(row: Scalar): Scalar {
    const now = this.valuesIn(row);
    const [isOver, result, error] = [field(row, 0), field(row, 1), field(row, 2)];
    const next = this.outer.next(now);
    const unfailed = this.returns ? choose(and(isOver, isNull(error)), this.outer.return(result, now), next) : next;
    return this.outer.fail ? choose(isGiven(error), this.outer.fail(error, now), unfailed) : unfailed;
  }

  private row(
    now: Values,
    { isOver = FALSE, result, error }: { isOver?: Scalar; result?: Scalar; error?: Scalar },
  ): Scalar {
    const outcome = [isOver, result ?? literal(null, this.custom.returns), error ?? literal(null, VARCHAR)];
    return rowOf([...outcome, ...this.names.map((name) => now.get(name) ?? INVALID)]);
  }
}

function filledIn(scalar: Scalar, values: Values): Scalar {
  return rewrite(scalar, (part) => (part.kind === 'variable' ? values.get(nameKey(part.name)) : undefined));
}

function assigned(values: Values, name: string, value: Scalar): Values {
  return new Map(values).set(nameKey(name), value);
}

/** Whether the script may go on after the statement. */
export function goesOn(command: Command | undefined): boolean {
  switch (command?.kind) {
    case 'return':
      return false;
    case 'call':
      return command.call.kind !== 'raise';
    case 'block':
      return command.commands.every(goesOn);
    case 'if':
      return goesOn(command.then) || goesOn(command.otherwise);
    case 'try':
      return goesOn(command.body) || command.catches.some(({ handler }) => goesOn(handler));
    default:
      return true;
  }
}
