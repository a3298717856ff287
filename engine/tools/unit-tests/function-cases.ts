import { failureOf } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import type { Type } from '../../algebra/types';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { cellValue } from '../../project/definitions/test';
import type { UnitTest } from '../../project/unit-tests';
import { callCustom } from '../../runtime/effects/custom';
import { Frame } from '../../runtime/frame';
import { Launched, settingsOf, type Launch } from '../../runtime/launch';
import { Session } from '../../runtime/session';
import type { Place } from '../../syntax/place';
import type { YamlText } from '../../syntax/yaml-tree';
import { valueText } from './difference';
import { textsOf, type Unmet } from './expectations';
import { typedQuery } from './rows';

/** Makes the calls of a function's test. It sees the globals of the first job that uses it. */
export function unmetCases(launch: Launch, { subject, cases, file }: UnitTest): Promise<Unmet[]> {
  const { project, standIns } = launch;
  const { variables = [], returns } = project.compile(subject).custom ?? {};
  return Session.use(launch, { emit: () => undefined, run: 1 }, async (session) => {
    const job = project.jobOf(subject);
    const frame = job
      ? await new Launched(launch, job).frame(session.evaluator, { run: 1 })
      : Frame.root(subject.name, settingsOf(launch, []).environment, undefined, { run: 1 });
    const unmet: Unmet[] = [];
    const callAll = async (bench: Workbench): Promise<void> => {
      for (const [at, each] of cases.entries()) {
        const place = { file, span: each.span };
        const written = each.returns ? [...each.with, each.returns] : each.with;
        const types = [
          ...variables.slice(0, each.with.length),
          ...(each.returns && returns ? [{ name: 'returns', type: returns }] : []),
        ];
        const values = await typedValues(written, types, `Case ${at + 1}`, place, bench);
        const [args, wanted] = [values.slice(0, each.with.length), values[each.with.length]];
        const call = `${subject.name}(${args.map(valueText).join(', ')})`;
        const expected = each.error ? `an error with '${each.error}'` : valueText(wanted);
        const problem = await callCustom(subject, args, frame, session).then(
          (result) => (each.error || result !== wanted) && `gives ${valueText(result)}`,
          (error: unknown) => {
            const failure = failureOf(error);
            if (!failure || failure.failureClass === 'cancelled') throw error;
            return !(each.error && failure.message.includes(each.error)) && `fails with "${failure.message}"`;
          },
        );
        if (problem) unmet.push({ place, message: `${call} ${problem}. Expected ${expected}.` });
      }
    };
    await standIns?.around(session, frame, () => session.withBench(callAll));
    return unmet;
  });
}

async function typedValues(
  written: readonly YamlText[],
  types: readonly { readonly name: string; readonly type: Type }[],
  where: string,
  place: Place,
  bench: Workbench,
): Promise<Value[]> {
  if (written.length === 0) return [];
  const columns = types.map(({ name, type }) => ({ name, type, origin: place, nullable: true }));
  const cells = written.map((each, at) => [columns[at]?.name ?? '', cellValue(each)] as const);
  return (await textsOf(await typedQuery([{ cells, where, place }], columns, bench), columns, bench))[0] ?? [];
}
