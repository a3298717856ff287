import { cellValue } from '../../project/definitions/test';
import type { ObjectFile } from '../../project/object-files';
import type { UnitTest } from '../../project/unit-tests';
import type { Launch } from '../../runtime/launch';
import { typeName } from '../../algebra/types';
import { testIn } from '.';
import { stagedLaunch } from './stage';

/** No file can have this name. */
const CALLER = 'Test:Cases';

/** What a debugger runs for a test: its object on the test's rows, or a job that makes a function's calls. */
export function debuggedTest(launch: Launch, object: ObjectFile): { launch: Launch; program: ObjectFile } {
  const test = testIn(launch, object);
  return {
    launch: stagedLaunch(launch, test),
    program: test.subject.kind === 'function' ? callerOf(test, launch) : test.subject,
  };
}

function callerOf({ subject, cases }: UnitTest, { project }: Launch): ObjectFile {
  const { sources } = project;
  const [parameters, job] = [sources.declarations(subject)?.parameters ?? [], project.jobOf(subject)];
  const steps = cases.map((each) => {
    const args = each.with.map((written, at) => {
      const [value, type] = [cellValue(written), parameters[at]?.value.type];
      // A bracket and a dollar would insert a variable.
      const text = value?.replace(/['\\]/g, '$&$&').replace(/([[{])\$/g, "$1' || '$$");
      return text === undefined || !type ? 'null' : `cast('${text}', '${typeName(type)}')`;
    });
    return { script: `try print(${subject.name}(${args.join(', ')})); catch (all) print(error_message());` };
  });
  const globals = (job && sources.declarations(job)?.variables) ?? [];
  const variables = Object.fromEntries(globals.map(({ name, value }) => [name, typeName(value.type)]));
  sources.set(`${CALLER}.job.yaml`, JSON.stringify({ variables, steps }));
  return project.runnable(CALLER);
}
