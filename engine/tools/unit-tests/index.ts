import { availableParallelism } from 'node:os';
import { Failure, failureOf } from '../../algebra/failure';
import { stopIfCancelled } from '../../connectors/duckdb/connection';
import { Engine } from '../../connectors/duckdb/engine';
import { START, type ObjectFile } from '../../project/object-files';
import type { UnitTest } from '../../project/unit-tests';
import { secondsSince } from '../../runtime/flow/stopwatch';
import type { Launch } from '../../runtime/launch';
import { run } from '../../runtime/run';
import { isError } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { describeEvent, type RunEvent } from '../../workspace/run-events';
import { differenceOf } from './difference';
import { Expectations, type Unmet } from './expectations';
import { unmetCases } from './function-cases';
import { stagedLaunch } from './stage';
import type { TestProblem, TestResult } from './types';

/** Runs them side by side in one DuckDB, and gives their results in their order. */
export async function* runTests(launch: Launch, tests: readonly ObjectFile[]): AsyncGenerator<TestResult> {
  const within = new Engine(launch);
  // One test often waits while DuckDB works for another.
  const places = Array.from({ length: 2 * availableParallelism() }, (): Promise<unknown> => Promise.resolve());
  const results = tests.map((object, at) => {
    const result = (places[at % places.length] as Promise<unknown>).then(() =>
      resultOf({ ...launch, within, onProgress: undefined }, object),
    );
    places[at % places.length] = result.catch(() => undefined);
    return result;
  });
  try {
    for (const result of results) yield await result;
  } finally {
    await Promise.all(places);
    await within.close();
  }
}

/** It fails with the first error in the files that the test needs. */
export function testIn({ project }: Pick<Launch, 'project'>, object: ObjectFile): UnitTest {
  const error = project.diagnostics(project.filesNeededBy(object)).find(isError);
  const { test } = project.compile(object);
  if (test && !error) return test;
  throw new Failure('execution', error?.message ?? `${object.file} has errors.`, error);
}

async function resultOf(launch: Launch, object: ObjectFile): Promise<TestResult> {
  stopIfCancelled(launch);
  const [{ name, file }, started, output] = [object, performance.now(), [] as string[]];
  const problemOf = ({ message, lines = [], place, expected, actual }: Unmet): TestProblem => ({
    message: [message, ...lines].join('\n  '),
    position: launch.project.positionOf(place),
    expected,
    actual,
  });
  const result = (outcome: TestResult['outcome'], unmet: readonly Unmet[]): TestResult => ({
    ...{ name, file, outcome, output },
    seconds: secondsSince(started),
    problems: unmet.map(problemOf),
  });
  try {
    const test = testIn(launch, object);
    const unmet = await (test.subject.kind === 'function'
      ? unmetCases(stagedLaunch(launch, test), test)
      : unmetByRun(launch, test, output));
    return result(unmet.length > 0 ? 'failed' : 'passed', unmet);
  } catch (error) {
    const failure = failureOf(error);
    if (!failure || failure.failureClass === 'cancelled') throw error;
    return result('broken', [{ message: failure.message, place: failure.place ?? { file, span: START } }]);
  }
}

/** `compared` is left out where it has not got as far as running. */
export async function performed(
  launch: Launch,
  test: UnitTest,
  expectations: Expectations,
): Promise<{ events: RunEvent[]; compared?: PromiseSettledResult<Unmet[]> }> {
  const events: RunEvent[] = [];
  let compared: PromiseSettledResult<Unmet[]> | undefined;
  const staged = stagedLaunch(
    launch,
    test,
    async (frame, bench) => void ([compared] = await Promise.allSettled([expectations.unmet(frame, bench)])),
  );
  await run({ ...staged, watch: (_, work) => work(expectations.watcher) }, test.subject, (event) => {
    if (event.kind === 'abort') expectations.failed.add(nameKey(event.object));
    if (event.kind !== 'row' || !expectations.take(event)) events.push(event);
  });
  stopIfCancelled(launch);
  return { events, compared };
}

async function unmetByRun(launch: Launch, test: UnitTest, output: string[]): Promise<Unmet[]> {
  const { file, expected } = test;
  const { events, compared } = await performed(launch, test, new Expectations(expected));
  output.push(...events.filter(({ kind }) => /^(print|warning|note|row|caught)$/.test(kind)).map(describeEvent));
  const errors = events.filter(({ kind }) => kind === 'error');
  const said = errors.map(describeEvent).join('\n  ');
  // What has gone wrong before the run began is the test's own fault, whatever it expects.
  if (!compared) throw new Failure('execution', said);
  const { error, printed } = expected;
  const place = { file, span: error?.span ?? START };
  if (errors.length > 0 && !errors.some((each) => error && 'message' in each && each.message.includes(error.value)))
    return [
      { place, message: `${test.subject.name} fails${error ? `, but not with '${error.value}'` : ''}.`, lines: [said] },
    ];
  if (compared.status === 'rejected') throw compared.reason;
  const unmet = compared.value;
  if (error && errors.length === 0)
    unmet.push({ place, message: `${test.subject.name} succeeds. Expected an error with '${error.value}'.` });
  const lines = events.flatMap((event) => (event.kind === 'print' ? [[event.message]] : []));
  const difference =
    printed &&
    differenceOf(
      ['line'],
      printed.value.map((line) => [line]),
      lines,
      true,
    );
  if (difference)
    unmet.push({ ...difference, place: { file, span: printed.span }, message: 'It prints other lines than expected.' });
  return unmet;
}
