import { INVALID, type Scalar } from '../algebra/scalar';
import { UNKNOWN } from '../algebra/types';
import { outside } from '../functions/built-in';
import { behaviourOf, inlinedCall, type Functions } from '../idioms/custom-calls';
import { counted } from '../syntax/counted';
import { bindStored } from './bind';
import type { Call } from './calls';
import type { Scope, Signature } from './scope';

/** In a script the runtime makes the call. For rows the function becomes part of the expression, if it can. */
export function bindCustomCall({ name, parameters, returns }: Signature, call: Call, scope: Scope): Scalar {
  const args = call.args.map((arg, at) =>
    bindStored(arg, parameters[at]?.type ?? UNKNOWN, `${name}'s ${parameters[at]?.name}`, scope),
  );
  if (args.length > parameters.length || parameters.slice(args.length).some(({ isOptional }) => !isOptional)) {
    const words = parameters.map((each) => (each.isOptional ? `[${each.name}]` : each.name));
    scope.report(
      'arguments',
      call.span,
      `${name} does not take ${counted(args.length, 'argument')}. Write ${name}(${words.join(', ')}).`,
    );
    return INVALID;
  }
  const functions: Functions = (other) => scope.objects.customFunction(other);
  const custom = scope.inputs && functions(name);
  if (!custom) return outside(name, args, returns, false);
  const { isPure, assigns } = behaviourOf(custom, functions);
  if (assigns === undefined) return inlinedCall(custom, args, functions) ?? outside(name, args, returns, isPure);
  scope.report('misplaced', call.name.span, `${name} changes the global ${assigns}, so only a script can call it.`);
  return INVALID;
}
