import { Failure } from '../../algebra/failure';
import { MAX_DEPTH, MAX_ROUNDS, type CustomFunction } from '../../algebra/program';
import type { Site } from '../../algebra/relation';
import { literal, type Value } from '../../algebra/scalar';
import { inlinedCall } from '../../idioms/custom-calls';
import { tooManyRounds } from '../../idioms/inline';
import type { ObjectFile } from '../../project/object-files';
import { nameKey } from '../../syntax/names';
import type { Frame } from '../frame';
import { declareVariables } from '../launch';
import { runScript } from '../script';
import type { Session } from '../session';

/** A function that can be one expression is evaluated as that, just as in a mapping. Any other is run as a script. */
export async function callCustom(
  object: ObjectFile,
  args: readonly Value[],
  caller: Frame,
  session: Session,
): Promise<Value> {
  const { project } = session.launch;
  const functions = (name: string): CustomFunction | undefined => {
    const found = project.sources.find('function', name);
    return found && project.compile(found, caller.job).custom;
  };
  const custom = functions(object.name);
  if (!custom) throw new Failure('execution', `${object.file} has errors. Run \`rowline validate\` to see them.`);
  const { name, variables, site } = custom;
  if (caller.depth > MAX_DEPTH) {
    throw new Failure(
      'limit',
      `Functions call each other over ${MAX_DEPTH} levels deep. Does ${name} call itself without end?`,
      site,
    );
  }
  const frame = caller.enter({ kind: 'function', name }, caller.job);
  const given = variables.slice(0, args.length).map((variable, at) => ({ ...variable, value: args[at] ?? null }));
  const inlined = inlinedCall(
    custom,
    given.map(({ value, type }) => literal(value, type)),
    functions,
  );
  if (inlined && !caller.circumstances.watcher?.entersFunctions)
    return session.evaluator.atOnce(inlined, frame, { ...site, label: `Function ${name}` });

  await declareVariables(
    variables,
    new Map(given.map((each) => [nameKey(each.name), each.value])),
    frame,
    session.evaluator,
  );
  let rounds = 0;
  const count = (loop: Site): void => {
    if (++rounds > MAX_ROUNDS) throw new Failure('limit', tooManyRounds(name), loop);
  };
  return runScript(custom.body, frame, session, count);
}
