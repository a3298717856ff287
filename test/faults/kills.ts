import { readdirSync, rmSync } from 'node:fs';
import { CLI } from '../../scripts/paths';
import { start } from '../support/command-line';
import { seeded } from '../support/flows';
import { temporaryFolder } from '../support/folders';
import type { Sandbox } from '../support/sandbox';
import { differences, outcomeOf, soundOutcomeOf } from './nightly';

/** A time seldom falls between two writes of a commit, so half the moments are counted in writes. */
type Moment = { readonly milliseconds: number } | { readonly write: number };

async function runNightly(project: Sandbox, temporary: string, flags: string[], moment?: Moment) {
  const args = ['--require', require.resolve('./die-at-write.cjs'), CLI, 'run', 'Nightly', ...flags];
  const env = { DIE_AT: moment && 'write' in moment ? String(moment.write) : '', TMPDIR: temporary, TEMP: temporary };
  const started = performance.now();
  const { child, finished } = start(process.execPath, args, project.folder, env);
  const timer =
    moment && 'milliseconds' in moment ? setTimeout(() => child.kill('SIGKILL'), moment.milliseconds) : undefined;
  const { status, stdout, stderr } = await finished;
  clearTimeout(timer);
  const wasKilled = stdout === '' || (child.killed && status !== 0);
  if (!wasKilled && status !== 0) throw new Error(stderr);
  return { wasKilled, writes: Number(stdout), milliseconds: performance.now() - started };
}

/** Kills a job so many times, each in a fresh project, and every other recovery too. Gives what went wrong. */
export async function killAndRecover(fresh: () => Promise<Sandbox>, trials: number) {
  const [sound, random] = [await fresh(), seeded(13)];
  const whole = await runNightly(sound, temporaryFolder(), []);
  const expected = await soundOutcomeOf(sound);
  const draw = (share: number): Moment =>
    random(2) === 0
      ? { milliseconds: (random(1000) / 1000) * share * whole.milliseconds }
      : { write: 1 + Math.floor((random(1000) / 1000) * share * whole.writes) };
  const faults: string[] = [];
  let kills = 0;
  for (let done = 0; done < trials;) {
    const [project, temporary] = [await fresh(), temporaryFolder()];
    const moments = [draw(1), ...(random(2) === 0 ? [draw(random(2) === 0 ? 0.05 : 0.4)] : [])];
    try {
      // A run that ends before its moment is no trial.
      if (!(await runNightly(project, temporary, [], moments[0])).wasKilled) continue;
      kills++;
      if (moments[1] && (await runNightly(project, temporary, ['--recover'], moments[1])).wasKilled) kills++;
      await runNightly(project, temporary, ['--recover']);
      const wrong = [...differences(await outcomeOf(project), expected), ...readdirSync(temporary)];
      if (wrong.length > 0) throw new Error(`These differ: ${wrong.join(', ')}`);
    } catch (error) {
      faults.push(`Killed at ${JSON.stringify(moments)}: ${error}`);
    } finally {
      rmSync(project.folder, { recursive: true, maxRetries: 5 });
    }
    done++;
  }
  return { faults, kills };
}
