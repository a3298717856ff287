import type { Timer } from '../../connectors/database';
import type { StatementTime } from '../../workspace/run-events';

export function secondsSince(started: number): number {
  return Math.round(performance.now() - started) / 1000;
}

/** Times the statements of one dataflow for the monitor. */
export class Stopwatch {
  private readonly times: { step?: string; name: string; milliseconds: number }[] = [];

  get statements(): StatementTime[] {
    return this.times.map(({ step, name, milliseconds }) => ({ step, name, seconds: Math.round(milliseconds) / 1000 }));
  }

  /** Without a step, the statements are the whole dataflow's. Those of one name add up. */
  timer(step?: string): Timer {
    return async (name, work) => {
      const started = performance.now();
      try {
        return await work();
      } finally {
        const known = this.times.find((each) => each.step === step && each.name === name);
        if (known) known.milliseconds += performance.now() - started;
        else this.times.push({ step, name, milliseconds: performance.now() - started });
      }
    };
  }
}
