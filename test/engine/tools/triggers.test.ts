import assert from 'node:assert/strict';
import { clockTrigger, fileTrigger } from '../../../engine/tools/serve/triggers';
import type { ScheduleState } from '../../../engine/workspace/schedule-state';
import { Sandbox } from '../../support/sandbox';

const MINUTE = 60_000;
const stateAt = (iso: string): ScheduleState => ({ trigger: '', handled: Date.parse(iso), files: {} });

/** The times in UTC at which a server that looks every five minutes would start it. */
async function startsOf(cron: string, from: string, hours: number) {
  const [trigger, state, starts] = [
    clockTrigger({ cron, time_zone: 'Europe/Berlin', missed: 'run' }),
    stateAt(from),
    [] as string[],
  ];
  for (let now = state.handled; now <= Date.parse(from) + hours * 60 * MINUTE; now += 5 * MINUTE) {
    if (!(await trigger.due(state, now))) continue;
    state.handled = now;
    starts.push(new Date(now).toISOString().slice(8, 16));
  }
  return starts;
}

describe('a schedule', () => {
  // In 2027 Berlin goes from 02:00 to 03:00 on 28 March at 01:00 UTC, and from 03:00 to 02:00 on 31 October at 01:00 UTC.
  it('is due once at a time that the clocks skip, as soon as they have', async () =>
    assert.deepEqual(await startsOf('30 2 * * *', '2027-03-27T00:00Z', 50), ['27T01:30', '28T01:00', '29T00:30']));

  it('is due once at a time that comes twice, the first time', async () =>
    assert.deepEqual(await startsOf('30 2 * * *', '2027-10-30T00:00Z', 50), ['30T00:30', '31T00:30', '01T01:30']));

  it('keeps its pace through both changes, if it is for every hour', async () => {
    assert.deepEqual(await startsOf('0 * * * *', '2027-10-30T23:30Z', 3), ['31T00:00', '31T01:00', '31T02:00']);
    assert.deepEqual(await startsOf('0 * * * *', '2027-03-27T23:30Z', 3), ['28T00:00', '28T01:00', '28T02:00']);
  });

  it('makes up for missed times with one run, or skips them', async () => {
    const dueAt = (missed: 'run' | 'skip', now: string) =>
      clockTrigger({ cron: '0 2 * * *', time_zone: 'UTC', missed }).due(stateAt('2027-01-01T12:00Z'), Date.parse(now));
    const since = Date.parse('2027-01-02T02:00Z');
    assert.deepEqual(await dueAt('run', '2027-01-05T09:00Z'), { since });
    assert.deepEqual(await dueAt('skip', '2027-01-05T09:00Z'), { since, isSkipped: true });
    assert.deepEqual(await dueAt('skip', '2027-01-05T02:00:30Z'), { since: Date.parse('2027-01-05T02:00Z') });
  });

  it('is due for a file once that has stopped growing, and not again for the same', async () => {
    const [project, state] = [new Sandbox(), stateAt('2027-01-01')];
    const trigger = fileTrigger('in/*.csv', 10, project.folder);
    const isDue = async (second: number) => {
      const due = await trigger.due(state, second * 1000);
      state.files = due?.files ?? state.files;
      return due !== undefined && !due.isUnsettled;
    };
    const seen = [await isDue(100)];
    for (const [second, text] of [
      [101, 'a'],
      [109, 'ab'],
    ] as const)
      seen.push((project.write({ 'in/a.csv': text }), await isDue(second)));
    seen.push(await isDue(118), await isDue(119), await isDue(200));
    assert.deepEqual(seen, [false, false, false, false, true, false]);
  });

  it('counts from its arrival for a file that never settles, so that it can be late', async () => {
    const [project, state] = [new Sandbox(), stateAt('2027-01-01')];
    const trigger = fileTrigger('in/*.csv', 10, project.folder);
    for (let second = 100; second < 200; second += 5) {
      project.write({ 'in/a.csv': 'a'.repeat(second) });
      assert.deepEqual(await trigger.due(state, second * 1000), { since: 110_000, isUnsettled: true });
    }
  });
});
