import type { Link, Stage } from '../design';
import { said } from '../dsx';

const TRIGGERS: Readonly<Record<string, string>> = {
  '0': 'always',
  '1': 'otherwise',
  '2': 'ok',
  '3': 'failed',
  '4': 'warning',
  '7': 'return value',
};
export const [START, END, HANDLER] = ['CJSStartLoopActivity', 'CJSEndLoopActivity', 'CJSExceptionHandler'];

export function triggerOf({ out }: Link): string {
  return TRIGGERS[said(out, 'ConditionType') || '0'] ?? 'custom';
}

/** Without the way back from a loop's end. */
export function inputsOf(activity: Stage): Link[] {
  return activity.inputs.filter(
    ({ from }) => from && !(activity.type === START && from.type === END && endsAt(activity, from)),
  );
}

/** Whether that is the end of this loop, and not of one around it or in it. */
export function endsAt(from: Stage, to: Stage): boolean {
  const depths = new Map([[from, 0]]);
  for (const [each, before] of depths) {
    const depth = before + (each.type === START ? 1 : each.type === END ? -1 : 0);
    if (depth === 0 && each === to) return true;
    for (const { to: next } of depth > 0 ? each.outputs : []) if (next && !depths.has(next)) depths.set(next, depth);
  }
  return false;
}
