import { Failure, failureOf } from '../../algebra/failure';
import type { Breakpoint, Breakpoints } from './breakpoints';
import type { ObjectCall } from './object-call';
import { counts, triggerOf } from './trigger';

/** Decides the breakpoints on job steps and statements, each time that one is reached. */
export class StatementHits {
  private readonly hits = new WeakMap<Breakpoint, number>();

  constructor(
    private readonly breakpoints: Breakpoints,
    private readonly say: (text: string) => void,
  ) {}

  /** The ids of those that stop. */
  async at(call: ObjectCall): Promise<number[]> {
    const ids: number[] = [];
    for (const breakpoint of this.breakpoints.at(call.place)) {
      const isHit = await this.isHit(breakpoint, call).catch((error: unknown) => {
        const failure = failureOf(error);
        if (!failure || failure.failureClass === 'cancelled') throw error;
        this.say(failure.message);
        return true;
      });
      if (isHit && !breakpoint.logMessage) ids.push(breakpoint.id);
    }
    return ids;
  }

  private async isHit(breakpoint: Breakpoint, call: ObjectCall): Promise<boolean> {
    const trigger = triggerOf(breakpoint, call.setting);
    if (trigger instanceof Failure) throw trigger;
    const { condition, hitCount, message } = trigger;
    if (condition && (await call.valueOf(condition, 'The condition')) !== 'true') return false;
    const hit = (this.hits.get(breakpoint) ?? 0) + 1;
    this.hits.set(breakpoint, hit);
    if (hitCount && !counts(hitCount, hit)) return false;
    if (message) this.say((await call.valueOf(message, 'The log point')) ?? '');
    return true;
  }
}
