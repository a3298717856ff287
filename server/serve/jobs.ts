import type { IncomingMessage } from 'node:http';
import { failureOf } from '../../engine/algebra/failure';
import { BadJson, isList, isObject, jsonText, parseJson, type Json } from '../../engine/connectors/json/values';
import { findNamed, namesOf, suggestion } from '../../engine/syntax/names';
import type { Host } from '../../engine/tools/serve/host';
import { describeEvent } from '../../engine/workspace/run-events';
import { readRunLog } from '../../engine/workspace/run-log';
import { bodyOf, json, mediaTypeOf, Refusal, requireMethod, type Answer } from './http';

/** `/jobs/NAME` */
export async function startJob(name: string, request: IncomingMessage, host: Host): Promise<Answer> {
  requireMethod(request, 'POST');
  // A web page cannot send this type to another origin without asking first.
  if (mediaTypeOf(request) !== 'application/json')
    throw new Refusal(415, 'Send the header `Content-Type: application/json`.');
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
  const [first, last] = [events[0], events.at(-1)];
  const errors = events.filter(({ kind }) => kind === 'error').map(describeEvent);
  return json(200, {
    run: Number(number),
    job: first?.object,
    status: last?.kind === 'end' ? last.status : 'running',
    errors,
  });
}

async function refusing<T>(status: number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const failure = failureOf(error);
    throw failure ? new Refusal(status, failure.message) : error;
  }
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
    return [name, typeof value === 'string' ? value : jsonText(value)];
  });
}
