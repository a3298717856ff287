import assert from 'node:assert/strict';
import fc from 'fast-check';
import { available, useServer, type Project } from '../support/servers';
import { fill, flow, json, type Steps } from './kit';
import { COLUMNS, flows, mappings, ROWS } from './random-work';

/** For a longer hunt: DIFFERENTIAL=seed,runs */
const [seed, numRuns] = (process.env.DIFFERENTIAL ?? '1,30').split(',').map(Number);

for (const name of available('postgres', 'mysql', 'sqlserver', 'trino')) {
  describe(`work that is pushed to ${name}`, function () {
    this.timeout(numRuns * 20_000);
    const fresh = useServer(name);
    let project: Project;
    before(async () => fill((project = await fresh()), 'sample', COLUMNS, ROWS));

    const outcome = async (pushdown: boolean) => {
      const { status, error, texts } = await project.attempt('Flow', { pushdown });
      // Which of several failing rows comes first is open.
      const result = status === 'succeeded' ? project.read('out.csv') : error.replace(/: .*?: .*/, '');
      return { status, result, notes: texts('note').join() };
    };

    for (const [title, work] of Object.entries<fc.Arbitrary<Steps>>({ expressions: mappings, flows })) {
      it(`gives the rows that DuckDB gives, for random ${title}`, async () => {
        const differences: string[] = [];
        let computed = 0;
        for (const steps of fc.sample(work, { seed, numRuns, unbiased: true })) {
          flow(project, { ...steps, Write: { type: 'target', from: 'Out', file: 'out.csv' } });
          const [pushed, unpushed] = [await outcome(true), await outcome(false)];
          const [ours, theirs] = [pushed, unpushed].map(({ result }) => result.split('\n'));
          const at = [...ours, ''].findIndex((line, place) => line !== (theirs[place] ?? ''));
          // SQL that the server cannot make sense of gives the right rows too, but in DuckDB.
          if (at >= 0 || pushed.notes.includes('refused'))
            differences.push(`${json(steps)} gives ${json(ours[at])}, not ${json(theirs[at])}. ${pushed.notes}`);
          const isPushed = (await project.explain()).steps.some(({ step, server }) => step === 'Out' && server);
          if (isPushed && pushed.status === 'succeeded' && !pushed.notes) computed++;
        }
        assert.equal(differences.join('\n'), '');
        assert.ok(computed > numRuns / 4, `The server computed only ${computed}.`);
      });
    }
  });
}
