import type { Value } from '../../algebra/scalar';
import type { Frame } from '../frame';
import { scoreEffect } from '../quality/scoring';
import type { Session } from '../session';
import { callCustom } from './custom';
import { DATABASE_EFFECTS } from './database';
import type { Effect } from './effect';
import { FILE_EFFECTS } from './files';
import { smtpTo } from './mail';
import { NESTED_EFFECTS } from './nested';
import { PROGRAM_EFFECTS } from './programs';
import { RUN_EFFECTS } from './run-functions';

const EFFECTS = new Map<string, Effect>(
  Object.entries({
    ...RUN_EFFECTS,
    ...DATABASE_EFFECTS,
    ...FILE_EFFECTS,
    ...PROGRAM_EFFECTS,
    ...NESTED_EFFECTS,
    smtp_to: smtpTo,
    score: scoreEffect,
  }),
);

/** Any SQL may, and so may any custom function. */
export function mayChangeThings(name: string): boolean {
  return name === 'sql' || !EFFECTS.has(name) || EFFECTS.get(name)?.changes === true;
}

/** Makes a call that no query can make. */
export async function performCall(
  name: string,
  args: readonly Value[],
  frame: Frame,
  session: Session,
): Promise<Value> {
  const custom = session.launch.project.sources.find('function', name);
  if (custom) return callCustom(custom, args, frame, session);
  const effect = EFFECTS.get(name);
  if (!effect) throw new Error(`${name} has no effect to perform`);
  const [called, looker] = [name.replace(/ .*/, ''), session.onlyLooks(frame)];
  if (effect.changes && looker) {
    session.say('warning', frame, `${looker} changes nothing, so ${called} gives NULL.`);
    return null;
  }
  const mustNotWait = effect.leavesRowline && session.launch.standIns;
  if (effect.inspect && (frame.circumstances.isInspecting || mustNotWait)) return effect.inspect(args, session);
  // Later arguments may hold a secret.
  if (effect.pretend && session.withholds(`${called} of ${args[0] ?? 'NULL'}`, frame))
    return effect.pretend(args, session);
  if (effect.leavesRowline && !frame.isInDataflow) await frame.circumstances.bench?.releaseDatabases();
  return effect.perform(args, frame, session);
}
