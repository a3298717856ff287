import { commandsIn, stepsIn, type Command } from '../../algebra/program';
import type { Station } from '../../planner/stations';
import type { Compiled } from '../../project/compile';
import type { Place, Span } from '../../syntax/place';

/** A place where a run can stop. */
export interface Spot extends Place {
  /** A `step` is the name of a dataflow's step, and a `link` is where one is read or named. */
  readonly kind: 'statement' | 'step' | 'link';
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

/** The spots of one file that a breakpoint means. A line that has none means the step around it, or else the next spot. */
export function spotsAt(all: readonly Spot[], text: string, line: number, column?: number): Spot[] {
  const { start, end } = lineOf(text, line);
  const spots = all.toSorted((a, b) => a.span.start - b.span.start);
  const here = spots.filter(({ span }) => span.start >= start && span.start <= end);
  const pointed = column === undefined ? undefined : here.findLast(({ span }) => span.start < start + column);
  if (!pointed && here[0]?.kind === 'link') return here;
  const around = spots.findLast(({ kind, span }) => kind === 'step' && span.start < start && start < span.end);
  const chosen = pointed ?? here[0] ?? around ?? spots.find(({ span }) => span.start > end);
  return spots.filter(({ span }) => span.start === chosen?.span.start);
}

function lineOf(text: string, line: number): Span {
  const found = [...text.matchAll(/^.*$/gm)].filter(({ index }) => text[index - 1] !== '\r' || text[index] !== '\n')[
    line - 1
  ];
  const start = found?.index ?? text.length + 1;
  return { start, end: start + (found?.[0].length ?? 0) };
}
