import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { settingsKnownTo } from '../../engine/runtime/launch';
import { bindingsIn, score, scorecardNamed } from '../../engine/runtime/quality/scoring';
import { namesOf } from '../../engine/syntax/names';
import { drilledRows, exportDrilledRows } from '../../engine/tools/quality/rules';
import type { Host } from '../../engine/tools/serve/host';
import { trendsOf } from '../../engine/workspace/kept-scores';
import { requireMended } from '../../engine/workspace/problems';
import { json, refusing, Refusal, requireJson, requireMethod, type Answer } from './http';

const MOST_EXPORTED_MEGABYTES = 100;

/** What the dashboard's scorecard view asks, under `/scorecards`. */
export async function scorecards(name: string, request: IncomingMessage, host: Host): Promise<Answer> {
  const { project, folder, configuration } = host.launch;
  const { searchParams } = new URL(request.url ?? '', 'http://localhost');
  const [scorecard = '', time = '', rule = '', binding = ''] = ['scorecard', 'time', 'rule', 'binding'].map(
    (key) => searchParams.get(key) ?? '',
  );
  if (name === 'score') requireJson(request);
  else requireMethod(request, 'GET');
  if (name === '') return json(200, trendsOf(folder, namesOf(project.sources.all('scorecard')), configuration));
  const drill = { scorecard, time, rule, binding };
  const work = (): Promise<Answer> =>
    host.look(async (launch) => {
      requireMended(project, name === 'score' ? project.object('scorecard', scorecard) : project.object('rule', rule));
      if (name === 'failed') return json(200, await drilledRows(launch, drill));
      if (name === 'failed.csv') return exported((path) => exportDrilledRows(launch, drill, path));
      const card = scorecardNamed(project, scorecard);
      const set = settingsKnownTo(launch, ...bindingsIn(project, card).flatMap(({ dataflow }) => dataflow ?? []));
      return json(200, (await score({ ...launch, set }, [card], { isKept: true }))[0]);
    });
  if (['score', 'failed', 'failed.csv'].includes(name)) return refusing(409, work);
  throw new Refusal(404, 'There is nothing here.');
}

async function exported(write: (path: string) => Promise<unknown>): Promise<Answer> {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-'));
  const path = join(folder, 'failed.csv');
  try {
    await write(path);
    if (statSync(path).size > MOST_EXPORTED_MEGABYTES * 1e6)
      throw new Refusal(
        409,
        `The rows are over ${MOST_EXPORTED_MEGABYTES} MB. Export them with \`rowline rule check --failed\`.`,
      );
    return { status: 200, type: 'text/csv; charset=utf-8', body: readFileSync(path, 'utf8') };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
