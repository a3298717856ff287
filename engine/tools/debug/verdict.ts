import type { Flow } from '../../algebra/dataflow';
import type { Failure } from '../../algebra/failure';
import type { Site } from '../../algebra/relation';
import { dryRun } from '../../runtime/flow/dry-run';
import type { FlowInputs, Workplace } from '../../runtime/flow/inputs';

/** Whether, and where, the dataflow's own statement fails. It is asked only once a recording has met a failure. */
export class Verdict {
  failure?: Failure;
  private isKnown = false;

  constructor(
    private readonly flow: Flow,
    private readonly inputs: FlowInputs,
    private readonly place: Workplace,
  ) {}

  /** For where the statement has been run. */
  settle(failure: Failure): void {
    [this.failure, this.isKnown] = [failure, true];
  }

  /** False for a failure that names no place. */
  async isFound(): Promise<boolean> {
    if (!this.isKnown) this.failure = await dryRun(this.flow, this.inputs, this.place.bench.connection);
    this.isKnown = true;
    return !this.failure || this.failure.place !== undefined;
  }

  blames({ label }: Site): boolean {
    return [':', ','].some((end) => this.failure?.message.startsWith(label + end));
  }
}
