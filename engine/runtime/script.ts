import type { Command } from '../algebra/program';
import type { Site } from '../algebra/relation';
import type { Scalar, Value } from '../algebra/scalar';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';

/** `pause` is awaited in every round of a loop, so that an endless one can be cancelled. */
export async function runScript(
  script: Command,
  frame: Frame,
  evaluator: Evaluator,
  pause: () => Promise<void>,
): Promise<void> {
  const evaluate = (scalar: Scalar, site: Site): Promise<Value> => {
    frame.tick();
    return evaluator.evaluate(scalar, frame, site);
  };
  const perform = async (command: Command | undefined): Promise<void> => {
    switch (command?.kind) {
      case 'assign':
        frame.assign(command.variable, await evaluate(command.value, command.site));
        return;
      case 'call':
        await evaluate(command.call, command.site);
        return;
      case 'if':
        return perform((await evaluate(command.condition, command.site)) === 'true' ? command.then : command.otherwise);
      case 'while':
        while ((await evaluate(command.condition, command.site)) === 'true') {
          await perform(command.body);
          await pause();
        }
        return;
      case 'block':
        for (const each of command.commands) await perform(each);
        return;
      case undefined:
        return;
    }
  };
  await perform(script);
}
