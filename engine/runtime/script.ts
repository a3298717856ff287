import type { Command } from '../algebra/program';
import type { Site } from '../algebra/relation';
import { someOf, type Scalar, type Value } from '../algebra/scalar';
import { needsNodes } from '../idioms/computation';
import type { Frame } from './frame';
import type { Session } from './session';

/** Set once a `return` has ended the script. */
type Outcome = { readonly result: Value } | undefined;

/** Gives what the script returns. `onRound` is called for every round of a loop, and may fail. */
export async function runScript(
  script: Command,
  outer: Frame,
  session: Session,
  onRound?: (site: Site) => void,
): Promise<Value> {
  const { evaluator } = session;
  const evaluate = (scalar: Scalar, site: Site, frame: Frame): Promise<Value> => {
    frame.tick();
    return evaluator.evaluate(scalar, frame, site);
  };
  const { watcher } = outer.circumstances;
  const perform = async (command: Command | undefined, frame: Frame): Promise<Outcome> => {
    if (!watcher || !command || !('site' in command)) return obey(command, frame);
    await watcher.reach(command.site, frame);
    return obey(command, frame).catch(async (error: unknown) => {
      await watcher.fail(error, command.site, frame);
      throw error;
    });
  };
  const obey = async (command: Command | undefined, frame: Frame): Promise<Outcome> => {
    switch (command?.kind) {
      case 'assign': {
        const assign = async (): Promise<undefined> =>
          void frame.assign(command.variable, await evaluate(command.value, command.site, frame));
        // Parallel branches that add to one global must not lose each other's part. A call may wait, so it takes no turn.
        return someOf(command.value, needsNodes) ? assign() : session.turns.take(assign);
      }
      case 'call':
        return void (await evaluate(command.call, command.site, frame));
      case 'return':
        return { result: await evaluate(command.value, command.site, frame) };
      case 'if':
        return perform((await evaluator.holds(command, frame)) ? command.then : command.otherwise, frame);
      case 'while':
        while (await evaluator.holds(command, frame)) {
          onRound?.(command.site);
          const outcome = await perform(command.body, frame);
          if (outcome) return outcome;
          await session.pause();
          await watcher?.reach(command.site, frame);
        }
        return undefined;
      case 'try':
        return perform(command.body, frame).catch((error: unknown) => {
          const caught = session.catching(error, command.catches, frame);
          return perform(caught.handler, caught.frame);
        });
      case 'block':
        for (const each of command.commands) {
          const outcome = await perform(each, frame);
          if (outcome) return outcome;
        }
        return undefined;
      case undefined:
        return undefined;
    }
  };
  return (await perform(script, outer))?.result ?? null;
}
