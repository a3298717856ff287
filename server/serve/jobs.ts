import type { IncomingMessage } from 'node:http';
import { BadJson, parseJson, type Json } from '../../engine/connectors/json/parse';
import { isList, isObject, jsonText } from '../../engine/connectors/json/values';
import { findNamed, namesOf, suggestion } from '../../engine/syntax/names';
import type { Host } from '../../engine/tools/serve/host';
import { summaryOf } from '../../engine/workspace/history';
import { describeEvent } from '../../engine/workspace/run-events';
import { readRunLog } from '../../engine/workspace/run-log';
import { bodyOf, json, Refusal, refusing, requireJson, requireMethod, type Answer } from './http';

/** `/jobs/NAME` */
export async function startJob(name: string, request: IncomingMessage, host: Host): Promise<Answer> {
  requireJson(request);
  const job = findNamed(host.jobs, name);
  if (!job) throw new Refusal(404, `There is no job '${name}'.${suggestion(name, namesOf(host.jobs))}`);
  const set = settingsIn(await bodyOf(request));
  const launch = await refusing(400, () => host.launchOf(job, set));
  if (host.isRunning(job)) throw new Refusal(409, `${job.name} is running already.`);
  const run = await refusing(400, () => host.start(job, launch));
  return json(202, { run, job: job.name, status: 'running', errors: [] }, { location: `/runs/${run}` });
}

/** `/runs/NUMBER`, for any run of the project. */
export async function pollRun(number: string, request: IncomingMessage, host: Host): Promise<Answer> {
  requireMethod(request, 'GET');
  if (!/^\d{1,15}$/.test(number)) throw new Refusal(404, 'A run has a number.');
  const events = await refusing(404, () => readRunLog(host.launch.folder, Number(number)));
  const summary = summaryOf(host.launch.folder, events);
  const errors = events.filter(({ kind }) => kind === 'error').map(describeEvent);
  return json(200, {
    run: Number(number),
    job: summary?.object,
    status: summary?.status ?? 'running',
    errors,
  });
}

function settingsIn(body: string): [name: string, text: string][] {
  const refusal = new Refusal(400, 'The body is empty, or is like {"set": {"g_Period": "2"}}.');
  let given: Json;
  try {
    given = parseJson(body.trim() || '{}');
  } catch (error) {
    throw error instanceof BadJson ? refusal : error;
  }
  const { set = {}, ...others } = isObject(given) ? given : { set: null };
  if (!isObject(set) || Object.keys(others).length > 0) throw refusal;
  return Object.entries(set).map(([name, value]) => {
    if (value === null || isObject(value) || isList(value)) throw refusal;
    // Substitution parameters say where data and secrets go, which is not for a caller to choose.
    if (name.startsWith('$$')) throw new Refusal(400, `A request can set variables, but not ${name}.`);
    return [name.replace(/^\$?/, '$$'), typeof value === 'string' ? value : jsonText(value)];
  });
}
