import type { Assignment, JobStep } from '../algebra/program';
import { UNKNOWN } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import type { Scope } from '../expressions/scope';
import { bindScript } from '../expressions/scripts';
import { findNamed, namesOf, nearest, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { JobStepOptions } from './definitions/runnables';
import type { Unit } from './unit';

export function bindJobSteps(steps: readonly (JobStepOptions | 'faulty')[], scope: Scope, unit: Unit): JobStep[] {
  return steps.flatMap((step): JobStep[] => {
    if (step === 'faulty') return [];
    const { script, run, keySpans } = step;
    const surplus = script && (keySpans.run ?? keySpans.with);
    if (surplus)
      unit.report(
        'conflicting-keys',
        surplus,
        'A step is a script or a run, not both. Start another step with a dash.',
      );
    if (script) return [{ kind: 'script', body: bindScript(script, unit.object.file, scope) }];
    if (run) return [bindRun(run, step.with, scope, unit)];
    unit.report('missing-key', step.span, "A step needs 'run' or 'script'.");
    return [];
  });
}

function bindRun(reference: Located<string>, given: JobStepOptions['with'], scope: Scope, unit: Unit): JobStep {
  const { file } = unit.object;
  const callee = unit.find('runnable', reference);
  const declarations = callee && unit.sources.declarations(callee);
  // A job has no parameters, but its caller may set its variables as the command line can.
  const settable = callee?.kind === 'job' ? declarations?.variables : declarations?.parameters;
  const args = given.map(({ name, span, value }): Assignment => {
    const parameter = settable && findNamed(settable, name);
    if (settable && !parameter) {
      unit.report(
        'unknown-variable',
        span,
        `${reference.value} has no parameter ${name}.${suggestion(name, namesOf(settable))}`,
      );
    }
    const variable = parameter?.name ?? nearest(name, namesOf(settable ?? [])) ?? name;
    return {
      variable,
      value: bindStored(value, parameter?.value.type ?? UNKNOWN, name, scope),
      site: { file, span, label: variable },
    };
  });
  for (const { name, value } of declarations?.parameters ?? []) {
    if (value.default ?? args.some(({ variable }) => variable === name)) continue;
    unit.report('arguments', reference.span, `${reference.value} needs the parameter ${name}. Give it under 'with'.`);
  }
  return { kind: 'run', name: reference.value, args, site: { file, span: reference.span, label: '' } };
}
