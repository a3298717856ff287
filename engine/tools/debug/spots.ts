import { commandsIn, stepsIn, type Command } from '../../algebra/program';
import type { Station } from '../../planner/stations';
import type { Compiled } from '../../project/compile';
import type { Place } from '../../syntax/place';
import type { Stoppable } from '../../syntax/spot-lines';

/** A place where a run can stop. */
export interface Spot extends Place, Stoppable {
  readonly station?: Station;
}

export function linkSpots(stations: readonly Station[]): Spot[] {
  return stations.flatMap((station): Spot[] => {
    if (!station.tap) return [];
    const { site, end, label, readers } = station.tap;
    const links = [...(label ? [label] : []), ...readers].map(({ file, span }): Spot => ({
      kind: 'link',
      file,
      span,
      station,
    }));
    return [{ kind: 'step', file: site.file, span: { start: site.span.start, end }, station }, ...links];
  });
}

/** A script that starts on its step's line has no stop of its own, which would look like a step that goes nowhere. */
export function statementSpots({ runnable, custom }: Compiled, text: string): Spot[] {
  const placesIn = (script: Command | undefined): Place[] =>
    commandsIn(script).flatMap((each) => ('site' in each ? each.site : []));
  const places =
    runnable?.kind === 'dataflow'
      ? runnable.flow.audit.rules.flatMap(({ script }) => placesIn(script))
      : stepsIn(runnable?.steps ?? []).flatMap((step) => {
          const inner = step.kind === 'script' ? placesIn(step.body) : [];
          const isOnItsLine = inner[0] && !/[\r\n]/.test(text.slice(step.site.span.start, inner[0].span.start));
          return isOnItsLine ? inner : [step.site, ...inner];
        });
  return [...places, ...placesIn(custom?.body)].map(({ file, span }) => ({ kind: 'statement', file, span }));
}
