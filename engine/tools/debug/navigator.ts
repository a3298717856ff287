import type { Failure } from '../../algebra/failure';
import type { Station } from '../../planner/stations';
import type { Place } from '../../syntax/place';
import type { Host } from './branch';
import { HitFinder } from './hits';
import { isLink, linksIn } from './lineage';
import type { Recording } from './recording';
import { RowSet } from './row-set';
import type { Move, Stop } from './stop';
import { compareTurns, Timeline, type Turn } from './timeline';
import { Tracer } from './trace';
import { outcomeText } from './trace-text';

export interface Arrival {
  readonly turn: Turn;
  /** Left out, it is the link's own. */
  readonly place?: Place;
  readonly stop: Stop;
}

/** Knows which row each move leads to. */
export class Navigator {
  readonly timeline: Timeline;
  readonly tracer: Tracer;
  private readonly finder: HitFinder;
  /** How far log points have spoken. Going back and forth does not make them repeat it. */
  private logged?: Turn | 'all';

  constructor(
    readonly recording: Recording,
    private readonly host: Host,
  ) {
    this.timeline = new Timeline(recording);
    this.tracer = new Tracer(recording);
    this.finder = new HitFinder(recording, host.breakpoints);
  }

  /** Nothing, where the move leads out of the dataflow. */
  async go(move: Move, from?: Turn): Promise<Arrival | undefined> {
    const { timeline } = this;
    if (move === 'continue' || (move === 'out' && !from)) return this.hit(1, from);
    if (!from) return step(await timeline.neighbour(1));
    switch (move) {
      case 'over':
        return step((await timeline.turnOf(from.station, from.row + 1)) ?? (await timeline.neighbour(1, from)));
      case 'back':
        return step(
          (await timeline.turnOf(from.station, from.row - 1)) ?? (await timeline.neighbour(-1, from)) ?? from,
        );
      case 'into':
        return step((await this.derived(from)) ?? (await timeline.neighbour(1, from)));
      case 'out': {
        const after = await timeline.neighbour(1, (await timeline.lastTurnOf(from.station)) ?? from);
        const hit = await this.hit(1, from, from.station, after?.station.pipeline);
        return hit && (!after || compareTurns(hit.turn, after) <= 0) ? hit : step(after);
      }
      case 'reverse':
        return (await this.hit(-1, from)) ?? step((await timeline.neighbour(1)) ?? from);
    }
  }

  /** Without a turn, to the end. */
  async logUpTo(turn?: Turn): Promise<void> {
    const { logged, finder, host } = this;
    if (logged === 'all' || (logged && turn && compareTurns(turn, logged) <= 0)) return;
    const [first, last] = [logged?.station.pipeline ?? 0, turn?.station.pipeline ?? Infinity];
    for (const pipeline of finder.pipelines.filter((each) => each >= first && each <= last)) {
      const logs = (await finder.in(pipeline)).filter(({ breakpoint }) => breakpoint.logMessage);
      for await (const lines of this.timeline.remarks(logs, logged, turn))
        if (lines.length > 0) host.say(lines.join('\n'));
    }
    this.logged = turn ?? 'all';
  }

  /** The row of a link that makes the dataflow fail: the one that goes into the failing step, or the bad row of a file. */
  async culprit(ended: Failure): Promise<{ turn: Turn; failure: Failure } | undefined> {
    const { recording } = this;
    recording.verdict.settle(ended);
    if (!recording.fault && recording.lastUnrepeatable < 0) await recording.through(Infinity);
    if (!recording.fault?.culprit) return undefined;
    const { failure, culprit } = recording.fault;
    // The recording may have ended at a value that the run did not need.
    if (ended.place && ended.place.span.start !== failure.place?.span.start) return undefined;
    const { lineage } = this.tracer;
    const own: [Station, RowSet] = [culprit.station, RowSet.of(culprit.row)];
    const isScan = culprit.station.node.kind === 'file';
    const near = isLink(culprit.station) ? [own] : linksIn(await lineage[isScan ? 'forward' : 'back'](...own, isLink));
    const [
      station,
      {
        first: [row = 0],
      },
    ] = near[0] ?? [undefined, RowSet.of()];
    return station && { failure, turn: { station, row, moment: await recording.momentOf(station, row) } };
  }

  private async hit(direction: 1 | -1, from?: Turn, muted?: Station, last = Infinity): Promise<Arrival | undefined> {
    const { finder } = this;
    const ahead = finder.pipelines.filter(
      (each) => each <= last && (each - (from?.station.pipeline ?? 0)) * direction >= 0,
    );
    for (const pipeline of direction > 0 ? ahead : ahead.reverse()) {
      const stopping = (await finder.in(pipeline))
        .filter(({ breakpoint }) => !breakpoint.logMessage)
        .map((hits) =>
          muted ? { ...hits, query: `SELECT * FROM (${hits.query}) WHERE rank <> ${muted.rank}` } : hits,
        );
      const turns = await this.timeline.nearest(stopping, direction, from);
      const [turn] = turns;
      if (!turn) continue;
      for (const { remark } of turns) if (remark) this.host.say(remark);
      const breakpoints = turns.map(({ marks }) => marks.breakpoint.id);
      return {
        turn,
        place: finder.spotOf(turn.marks.breakpoint, turn.station),
        stop: { reason: 'breakpoint', breakpoints },
      };
    }
    return undefined;
  }

  /** The first row that comes of this one. If there is none, it says why. */
  private async derived({ station, row }: Turn): Promise<Turn | undefined> {
    const next = await this.tracer.next(station, row);
    const turns: Turn[] = [];
    for (const [link, { first }] of next.links)
      turns.push(...[(await this.timeline.turnOf(link, first[0] ?? 0)) ?? []].flat());
    if (turns.length === 0) {
      for (const outcome of await next.outcomes())
        this.host.say(`Row ${row + 1} of ${station.tap?.name} ends at ${outcomeText(outcome)}`);
    }
    return turns.sort(compareTurns)[0];
  }
}

function step(turn: Turn | undefined): Arrival | undefined {
  return turn && { turn, stop: { reason: 'step' } };
}
