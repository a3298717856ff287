import { planningCost } from '../algebra/flatten';
import { commandsIn, scalarsIn, type CustomFunction } from '../algebra/program';
import { columnsIn, isClosed, partsOf, rewrite, someOf, type Scalar } from '../algebra/scalar';
import { findNamed } from '../syntax/names';
import { isVolatile } from './attempt';
import { needsNodes } from './computation';
import { inline } from './inline';

/** Finds a custom function. For the name of a built-in it gives undefined. */
export type Functions = (name: string) => CustomFunction | undefined;

/** Past this cost, planning the SQL takes seconds. */
const HIGHEST_COST = 80_000;
const FACTS_OF_THE_RUNTIME = ['error_number', 'error_context', 'error_timestamp'];

/** What a function does, with all that it calls. */
export interface Behaviour {
  /** Equal arguments give equal results, and it changes nothing. */
  readonly isPure: boolean;
  /** A global variable that it changes. */
  readonly assigns?: string;
}

export function behaviourOf(custom: CustomFunction, functions: Functions): Behaviour {
  const reached = new Set([custom]);
  let isPure = true;
  for (const each of reached) {
    for (const part of partsIn(each)) {
      const callee = part.kind === 'outside' ? functions(part.name) : undefined;
      if (callee) reached.add(callee);
      else if (isVolatile(part) || (part.kind === 'outside' && !part.pure)) isPure = false;
    }
  }
  const [assigns] = [...reached].flatMap(globalsAssignedBy);
  return { isPure: isPure && assigns === undefined, assigns };
}

/** The call as one expression, or undefined where the runtime has to perform it statement by statement. */
export function inlinedCall(
  custom: CustomFunction,
  args: readonly Scalar[],
  functions: Functions,
  callers: readonly CustomFunction[] = [],
): Scalar | undefined {
  if (callers.includes(custom) || needsRuntime(custom)) return undefined;
  const outcome = { isWhole: true };
  const expand = (scalar: Scalar): Scalar =>
    rewrite(scalar, (part) => {
      if (part.kind !== 'outside') return undefined;
      const callee = outcome.isWhole ? functions(part.name) : undefined;
      const expanded = callee && inlinedCall(callee, part.args.map(expand), functions, [...callers, custom]);
      if (!expanded) outcome.isWhole = false;
      return expanded ?? part;
    });
  const result = inline(custom, args, expand);
  const fits = outcome.isWhole && partsOf(result).every(isPrintable) && planningCost(result) <= HIGHEST_COST;
  return fits ? result : undefined;
}

function needsRuntime(custom: CustomFunction): boolean {
  return (
    globalsAssignedBy(custom).length > 0 ||
    commandsIn(custom.body).some(
      (each) => each.kind === 'try' && each.catches.some(({ errors }) => errors.length > 0),
    ) ||
    partsIn(custom).some((part) => part.kind === 'variable' && FACTS_OF_THE_RUNTIME.includes(part.name))
  );
}

/** A lookup is a join, and so happens once a row. A random number is drawn before an attempt, and so once for a loop. */
function isPrintable(part: Scalar): boolean {
  if (part.kind === 'constant') return isClosed(part) && columnsIn(part).length === 0;
  if (part.kind === 'loop') return !someOf(part, (inner) => needsNodes(inner) || isVolatile(inner));
  return part.kind !== 'attempt' || !someOf(part, needsNodes);
}

function partsIn({ body, variables }: CustomFunction): Scalar[] {
  return [...scalarsIn(body), ...variables.flatMap(({ initial }) => initial ?? [])].flatMap((scalar) =>
    partsOf(scalar),
  );
}

function globalsAssignedBy({ body, variables }: CustomFunction): string[] {
  return commandsIn(body).flatMap((each) =>
    each.kind === 'assign' && !findNamed(variables, each.variable) ? [each.variable] : [],
  );
}
