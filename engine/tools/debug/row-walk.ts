import type { Flow } from '../../algebra/dataflow';
import { failureOf, type Failure } from '../../algebra/failure';
import { stationsOf, type Station } from '../../planner/stations';
import type { Tapped } from '../../project/taps';
import type { FlowInputs, Workplace } from '../../runtime/flow/inputs';
import type { FlowWatcher } from '../../runtime/watcher';
import type { Place } from '../../syntax/place';
import type { Branch } from './branch';
import { LinkRows } from './link-rows';
import { Navigator, type Arrival } from './navigator';
import type { ObjectCall } from './object-call';
import { Recording } from './recording';
import { RowCall } from './row-call';
import type { Move, Stop } from './stop';
import type { Turn } from './timeline';

/** The classes of the failures that one row can cause. */
const OF_A_ROW: readonly Failure['failureClass'][] = ['execution', 'raised', 'limit', 'file_format'];

/** Takes a branch from row to row of one run of a dataflow, before anything is loaded. */
export class RowWalk implements FlowWatcher {
  readonly flow: Flow;
  private readonly stations: readonly Station[];
  private navigator?: Navigator;

  constructor(
    { runnable, taps }: Tapped,
    private readonly dataflow: ObjectCall,
    private readonly branch: Branch,
  ) {
    this.flow = runnable.flow;
    this.stations = stationsOf(taps);
  }

  async rehearse(inputs: FlowInputs, place: Workplace): Promise<void> {
    const { branch } = this;
    const recording = new Recording(this.flow, this.stations, inputs, place);
    const navigator = (this.navigator = new Navigator(recording, branch.host));
    await this.walk(navigator, branch.wantsToStopIn(this.dataflow) ? 'into' : 'continue');
    // The row that fails is looked for afterwards, and by then nothing may be drawn or called a second time.
    if (branch.host.stopsAtErrors) await recording.through(recording.lastUnrepeatable);
    const { fault, verdict } = recording;
    const failure = fault?.isCertain ? fault.failure : verdict.failure;
    if (failure) throw failure;
  }

  async beforeCommit(): Promise<void> {
    const { fault } = this.navigator?.recording ?? {};
    if (fault) {
      const cause = `Nothing that is loaded needs this value, so the run goes on, but later rows of the dataflow cannot be shown.`;
      this.branch.host.say(`${fault.failure.message} ${cause}`);
    }
    await this.branch.holdIfPaused();
  }

  async fail(error: unknown): Promise<void> {
    const { branch, navigator } = this;
    const failure = failureOf(error);
    if (!navigator || !failure || !branch.admitError(error)) return;
    const culprit = OF_A_ROW.includes(failure.failureClass) ? await navigator.culprit(failure) : undefined;
    const own = culprit?.failure ?? failure;
    const stop = { reason: 'exception', failure: own } as const;
    if (!culprit) return void (await branch.halt(stop, navigator.recording.place.bench, own.place));
    const move = await this.stopAt(navigator, { turn: culprit.turn, place: own.place, stop });
    if (move === 'back' || move === 'reverse') await this.walk(navigator, move, culprit.turn);
  }

  private async walk(navigator: Navigator, first: Move, from?: Turn): Promise<void> {
    let [move, at]: [Move, (Partial<Arrival> & Pick<Arrival, 'turn'>)?] = [first, from && { turn: from }];
    for (;;) {
      const arrival: Arrival | undefined = await navigator.go(move, at?.turn);
      // A pause in the meantime has been answered with another move.
      const later = await this.branch.resumption();
      if (later) move = later;
      else if (!arrival) return navigator.logUpTo();
      else {
        await navigator.logUpTo(arrival.turn);
        // Stepping along a link stays on the line of its breakpoint.
        at = { ...arrival, place: arrival.place ?? (arrival.turn.station === at?.turn.station ? at.place : undefined) };
        move = await this.stopAt(navigator, { ...arrival, place: at.place });
      }
    }
  }

  private stopAt(navigator: Navigator, { turn, place, stop }: Arrival): Promise<Move> {
    const { recording } = navigator;
    const link = LinkRows.at(turn.station, recording);
    const own: Place | undefined = link?.tap.label ?? link?.tap.site;
    const row = link && own && new RowCall(link, turn, place ?? own, this.dataflow, navigator);
    const whole: Stop = { ...stop, row };
    return this.branch.halt(whole, recording.place.bench);
  }
}
