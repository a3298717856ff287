import type { ErrorClass } from '../algebra/failure';
import type { Assignment, Condition, JobStep, JobStepAction, RunStep } from '../algebra/program';
import type { Site } from '../algebra/relation';
import { bindCondition, bindVariable } from '../expressions/bind';
import { stored } from '../expressions/coercion';
import { offers } from '../expressions/notes';
import type { Scope } from '../expressions/scope';
import { bindScript } from '../expressions/scripts';
import type { Expression } from '../syntax/ast';
import { findNamed } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { headOf } from '../syntax/schema';
import { JOB_STEP_KINDS as KINDS, type JobStepOptions, type WrittenStep } from './definitions/job-steps';
import type { Unit } from './unit';
import { bindArguments, noteArguments } from './variables';

type Key = keyof JobStepOptions['keySpans'];

const MAIN_KEYS = Object.keys(KINDS) as (keyof typeof KINDS)[];

export class JobStepBinder {
  constructor(
    private readonly scope: Scope,
    private readonly unit: Unit,
  ) {}

  /** `address` is that of the list. */
  bindAll(steps: readonly WrittenStep[] = [], address: string): JobStep[] {
    return steps.flatMap((step, at) => (step === 'faulty' ? [] : (this.bind(step, `${address}/${at}`) ?? [])));
  }

  private bind({ options, node }: Exclude<WrittenStep, 'faulty'>, address: string): JobStep | undefined {
    this.checkKeys(options, headOf(node));
    const { result, files } = this.unit.watching(() => ({
      action: this.action(options, address),
      bypass: options.bypass && this.condition(options.bypass),
    }));
    const site = this.siteAt(options.run?.span ?? headOf(node));
    return result.action && { ...result.action, bypass: result.bypass, site, written: { address, node, uses: files } };
  }

  private checkKeys({ keySpans }: JobStepOptions, head: Span): void {
    const { report } = this.unit;
    const [kind, ...others] = MAIN_KEYS.filter((key) => keySpans[key]);
    if (!kind) return report('missing-key', head, `A step needs one of ${MAIN_KEYS.join(', ')}.`);
    for (const other of others)
      report(
        'conflicting-keys',
        keySpans[other] ?? head,
        `A step has '${kind}' or '${other}', not both. Start another step with a dash.`,
      );
    for (const owner of MAIN_KEYS.filter((key) => !keySpans[key])) {
      for (const key of KINDS[owner]) {
        if (keySpans[key]) report('conflicting-keys', keySpans[key], `'${key}' belongs to a step with '${owner}'.`);
      }
    }
    const needed: readonly Key[] = kind === 'run' ? [] : KINDS[kind];
    if (needed.length > 0 && !needed.some((key) => keySpans[key])) {
      report('missing-key', head, `A step with '${kind}' needs ${needed.map((key) => `'${key}'`).join(' or ')}.`);
    }
  }

  private action(step: JobStepOptions, address: string): JobStepAction | undefined {
    const list = (key: 'steps' | 'parallel' | 'then' | 'else' | 'do' | 'try' | 'finally'): JobStep[] =>
      this.bindAll(step[key], `${address}/${key}`);
    if (step.script) return { kind: 'script', body: bindScript(step.script, this.unit.object.file, this.scope) };
    if (step.run) return this.run(step.run, step.with);
    if (step.steps) return { kind: 'steps', steps: list('steps') };
    if (step.parallel) return { kind: 'parallel', steps: list('parallel') };
    if (step.if) return { kind: 'if', test: this.condition(step.if), then: list('then'), otherwise: list('else') };
    if (step.while) return { kind: 'while', test: this.condition(step.while), steps: list('do') };
    if (!step.try) return undefined;
    const catches = (step.catch ?? []).map(({ errors, do: handler }, at) => ({
      errors: errors.includes('all') ? [] : (errors as ErrorClass[]),
      handler: this.bindAll(handler, `${address}/catch/${at}`),
    }));
    return { kind: 'try', steps: list('try'), catches, finally: list('finally') };
  }

  private run(reference: Located<string>, given: JobStepOptions['with']): RunStep {
    const { unit, scope } = this;
    const callee = unit.find('runnable', reference);
    const declarations = callee && unit.sources.declarations(callee);
    if (callee) noteArguments(callee, given, unit);
    // A job has no parameters, but its caller may set its variables as the command line can.
    const isJob = callee?.kind === 'job';
    const settable = isJob ? declarations?.variables : declarations?.parameters;
    const results = given.flatMap(({ name, value }): Assignment[] => {
      const parameter = findNamed(settable ?? [], name);
      if (!parameter || (parameter.value.direction ?? 'in') === 'in') return [];
      const receiver = value.kind === 'variable' && !value.name.startsWith('$$') ? value.name : undefined;
      if (!receiver)
        scope.observe?.(offers(value.span, () => scope.variables().filter(({ name }) => !name.startsWith('$$'))));
      if (!receiver)
        unit.report('arguments', value.span, `${name} gives a value back, so it needs a variable to put that in.`);
      scope.observe?.({ kind: 'expects', span: value.span, type: parameter.value.type });
      const type = receiver && bindVariable(receiver, value.span, scope)?.type;
      if (!receiver || !type) return [];
      const result = {
        scalar: { kind: 'variable', name: parameter.name, type: parameter.value.type } as const,
        span: value.span,
      };
      // No cast is proposed, since the variable has to stand alone.
      return [
        {
          variable: receiver,
          value: stored(result, type, receiver, (code, span, message) => unit.report(code, span, message)),
          site: { ...this.siteAt(value.span), label: receiver },
        },
      ];
    });
    return {
      kind: 'run',
      name: reference.value,
      args: bindArguments(reference, given, settable, scope, unit.object.file, isJob),
      results,
    };
  }

  private condition(expression: Expression): Condition {
    return { condition: bindCondition(expression, this.scope), site: this.siteAt(expression.span) };
  }

  private siteAt(span: Span): Site {
    return { file: this.unit.object.file, span, label: '' };
  }
}
