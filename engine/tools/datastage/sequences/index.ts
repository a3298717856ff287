import { BIGINT, BOOLEAN, INT, typeName, VARCHAR, type Type } from '../../../algebra/types';
import { keys, type Yaml } from '../../../editor/yaml-text';
import { findNamed, nameKey } from '../../../syntax/names';
import type { Link, Stage } from '../design';
import { said } from '../dsx';
import { conditionOf, marked } from '../expressions';
import { all, asWhole, call, choose, compare, constant, infix, number, RANKS, type Term } from '../expressions/terms';
import { attempt, refuse } from '../findings';
import type { Context } from '../flow';
import { Parameters } from '../parameters';
import { originalOf, property } from '../properties';
import { withoutSecrets } from '../secrets';
import { ACTIVITIES, script, type Sequence } from './activities';
import { END, endsAt, HANDLER, inputsOf, START, triggerOf } from './triggers';

const [OK, FAILED] = [1, 3];
const STATES: Readonly<Record<string, number>> = {
  'dsjs.runok': OK,
  'dsjs.runwarn': 2,
  'dsjs.runfailed': FAILED,
  'dsjs.crashed': 96,
  'dsjs.stopped': 97,
};
const OWN_VALUES: Readonly<Record<string, Type>> = { $jobstatus: INT, $returnvalue: BIGINT, $commandoutput: VARCHAR };
const MAY_FAIL = /^CJS(Job|ExecCmd|WaitFile|Routine)Activity$/;
const [TRUE, FALSE] = ['true', 'false'].map((text): Term => ({ text, type: BOOLEAN, isNullable: false })) as [
  Term,
  Term,
];
const MOST_ACTIVITIES = 500;

interface Loop {
  readonly first: Yaml;
  readonly test: Term;
  /** What each round starts with. */
  readonly each: readonly Yaml[];
  readonly next: string;
}

/**
 * A sequence is a graph, and a job a nest of lists. An activity with one trigger into it stands under the one before it.
 * One with several comes after all of those, and asks by variables which have fired.
 */
export class SequenceWriter {
  readonly parameters: Parameters;
  private readonly sequence: Sequence;
  private readonly variables = new Map<string, Term>();
  /** For each trigger into an activity that has several: whether it has fired. */
  private readonly fired = new Map<Link, Term>();
  private readonly written = new Set<Stage>();
  private readonly activities: readonly Stage[];
  private readonly texts: string;

  constructor(context: Omit<Context, 'parameters'>) {
    const { design, outcome, files } = context;
    const check = (message: string): void => void outcome.checks.add(message);
    this.activities = design.stages;
    this.parameters = new Parameters(design.root, context, check, (name) => this.valueOf(name));
    this.texts = nameKey(design.stages.map(originalOf).join());
    this.sequence = {
      ...context,
      parameters: this.parameters,
      scope: {
        dialect: 'basic',
        isParallel: false,
        check,
        resolve: (name) => this.parameters.resolve(name),
        helper: (name, ...args) => call(name, files.helper(name), ...args),
      },
      variable: (activity, what, type) => this.variable(`${activity.name}.${what}`, type),
      isAsked: (activity, what) => this.isAsked(activity, what),
    };
  }

  write(name: string, folder: string): void {
    const { design, files, outcome } = this.sequence;
    const starts =
      this.activities.length > MOST_ACTIVITIES ? [] : this.activities.filter((each) => inputsOf(each).length === 0);
    const main = this.block(
      starts.filter(({ type }) => type !== HANDLER),
      true,
    );
    const handling = this.block(
      starts.filter(({ type }) => type === HANDLER),
      false,
    );
    const stranded = this.activities
      .filter((each) => !this.written.has(each))
      .flatMap((each) =>
        this.marked(each, 'It is part of a circle of triggers that is no loop, or of too large a sequence.'),
      );
    const steps =
      handling.length > 0
        ? [keys({ try: main, catch: [keys({ do: [...handling, script('raise_exception(error_message());')] })] })]
        : main;
    const own = [...this.variables.values()].map(({ text, type }) => [text, typeName(type)] as const);
    const variables = new Map<string, Yaml>([...this.parameters.declarations(), ...own]);
    outcome.files.push(
      files.add(
        folder,
        name,
        'job',
        keys({
          description: design.description || undefined,
          variables: variables.size > 0 ? variables : undefined,
          steps: [...steps, ...stranded],
        }),
      ),
    );
  }

  /** These activities and all that follow them, as far as all their triggers are known. `isSure` if they always run. */
  private block(first: readonly Stage[], isSure: boolean): Yaml[] {
    return this.withJoins(together(first.map((each) => this.tree(each, isSure))), isSure);
  }

  private withJoins(steps: Yaml[], isSure: boolean, end?: Stage): Yaml[] {
    const isReady = (each: Stage): boolean =>
      !this.written.has(each) &&
      each !== end &&
      inputsOf(each).length > 0 &&
      inputsOf(each).every((link) => this.fired.has(link));
    for (let ready = this.activities.filter(isReady); ready.length > 0; ready = this.activities.filter(isReady)) {
      steps.push(
        ...together(
          ready.map((each) => {
            const guard = this.guardOf(each);
            return guarded(guard, this.tree(each, isSure && guard === TRUE));
          }),
        ),
      );
    }
    return steps;
  }

  private guardOf(activity: Stage): Term {
    const flags = inputsOf(activity).map((link) => this.fired.get(link) ?? FALSE);
    const needsAll = activity.type === 'CJSSequencer' && property(activity.block, 'SequencerType') !== '1';
    const open = flags.filter((flag) => flag !== TRUE);
    return open.length === 0 || (!needsAll && open.length < flags.length) ? TRUE : all(needsAll ? 'and' : 'or', open);
  }

  private tree(activity: Stage, isSure: boolean): Yaml[] {
    this.written.add(activity);
    if (activity.type === START) return this.loop(activity, isSure);
    const isHandled = this.isHandled(activity);
    const translate = (): Yaml[] => {
      const steps = (
        ACTIVITIES.get(activity.type) ?? refuse('It has no translation. Write it as a script or a function.')
      )(activity, this.sequence);
      this.sequence.outcome.stages.push({ name: activity.name, type: activity.type, isDone: true });
      return steps;
    };
    const [first, ...others] = attempt(translate, (reason) => this.marked(activity, reason));
    const description = [activity.name, withoutSecrets(said(activity.block, 'Description'))].filter(Boolean).join(': ');
    let steps =
      first instanceof Map
        ? [new Map([['description', description], ...(first as Map<string, Yaml>)]), ...others]
        : others;
    if (isHandled || this.isAsked(activity, '$JobStatus')) {
      const { text: status } = this.sequence.variable(activity, '$JobStatus', INT);
      steps = [...steps, script(`${status} = ${OK};`)];
      if (isHandled)
        steps = [
          keys({ try: steps, catch: [keys({ do: [script(`${status} = ${FAILED};`, 'print(error_message());')] })] }),
        ];
    }
    return [...steps, ...this.followers(activity, isSure)];
  }

  private followers(activity: Stage, isSure: boolean): Yaml[] {
    const links = activity.outputs.filter(
      ({ to }) => to && !(activity.type === END && to.type === START && this.written.has(to)),
    );
    return together(
      links.map((link) => {
        const [condition, next] = [this.conditionOf(activity, link), link.to as Stage];
        const isAlways = isSure && condition === TRUE;
        if (inputsOf(next).length === 1 && next.type !== END && !this.written.has(next))
          return guarded(condition, this.tree(next, isAlways));
        const flag = isAlways ? TRUE : this.variable(`${link.name}.Fired`, BOOLEAN, link);
        this.fired.set(link, flag);
        return isAlways ? [] : guarded(condition, [script(`${flag.text} = true;`)]);
      }),
    );
  }

  /** It goes round for as long as its end is reached. */
  private loop(start: Stage, isSure: boolean): Yaml[] {
    const { parameters, outcome } = this.sequence;
    const end = start.inputs.map(({ from }) => from).find((each) => each?.type === END && endsAt(start, each));
    const setting = (...names: string[]): string => property(start.block, ...names);
    const [from, step, to, values] = [
      setting('From', 'FromValue'),
      setting('Step', 'StepValue'),
      setting('To', 'ToValue'),
      setting('Values', 'DelimitedValues', 'ListValues'),
    ];
    const header = attempt<Loop | Yaml[]>(
      () => {
        if (!end || (!values && !(from && to))) refuse('Its bounds or its end are not understood.');
        const counter = this.sequence.variable(start, '$Counter', values ? VARCHAR : BIGINT);
        const own = values ? this.sequence.variable(start, 'Position', BIGINT) : counter;
        const whole = (written: string): Term => asWhole(parameters.expanded(written));
        const [list, mark] = [parameters.expanded(values), constant(setting('Delimiter') || ',')];
        const { helper } = this.sequence.scope;
        const test = values
          ? compare('<=', own, infix('+', RANKS.sum, BIGINT, helper('ds_count', list, mark), number(1)))
          : compare(step.startsWith('-') ? '>=' : '<=', own, whole(to));
        const each = values ? [script(`${counter.text} = ${helper('ds_field', list, mark, own).text};`)] : [];
        return {
          first: script(`${own.text} = ${values ? 1 : whole(from).text};`),
          test,
          each,
          next: `${own.text} = ${own.text} + ${values || !step ? 1 : whole(step).text};`,
        };
      },
      (reason) => this.marked(start, reason),
    );
    const earlier = new Set(this.variables.values());
    const body = this.withJoins(this.followers(start, true), true, end);
    if (Array.isArray(header) || !end) return [...(header as Yaml[]), ...body];
    outcome.stages.push({ name: start.name, type: start.type, isDone: true });
    const flags = [...this.variables.values()].filter((each) => !earlier.has(each) && each.type === BOOLEAN);
    const reached = this.guardOf(end);
    const isGoing = reached === TRUE ? TRUE : this.sequence.variable(start, 'Going', BOOLEAN);
    const [resets, ending] = [
      flags.map(({ text }) => `${text} = false;`),
      isGoing === TRUE ? [] : [`${isGoing.text} = ${reached.text};`],
    ];
    const round = [
      ...(resets.length > 0 ? [script(...resets)] : []),
      ...header.each,
      ...body,
      script(header.next, ...ending),
    ];
    const repeated = keys({
      description: start.name,
      while: all('and', isGoing === TRUE ? [header.test] : [isGoing, header.test]).text,
      do: round,
    });
    return [
      header.first,
      ...(isGoing === TRUE ? [] : [script(`${isGoing.text} = true;`)]),
      repeated,
      ...guarded(isGoing, this.tree(end, isSure && isGoing === TRUE)),
    ];
  }

  private conditionOf(activity: Stage, link: Link): Term {
    const [trigger, written] = [triggerOf(link), said(link.out, 'TriggerExpression').trim()];
    const { scope } = this.sequence;
    const hasEnded = (state: number): Term =>
      compare('=', this.sequence.variable(activity, '$JobStatus', INT), number(state));
    switch (trigger) {
      case 'always':
        return TRUE;
      case 'ok':
        return this.isHandled(activity) ? hasEnded(OK) : TRUE;
      case 'failed':
        return hasEnded(FAILED);
      case 'warning':
        scope.check(`${link.name} never fires: a run with warnings counts as OK.`);
        return FALSE;
      case 'otherwise': {
        const others = activity.outputs
          .filter((each) => !/^(always|otherwise)$/.test(triggerOf(each)))
          .map((each) => this.conditionOf(activity, each));
        return others.length > 0 ? choose(all('or', others), FALSE, TRUE) : TRUE;
      }
      case 'return value':
        return conditionOf(`${activity.name}.$ReturnValue ${written}`, scope);
      default:
        return /^\s*([=<>#]|$)/.test(written)
          ? marked(written, () => refuse("It asks for a job's user status, which Rowline lacks."))
          : conditionOf(written, scope);
    }
  }

  /** Whether the sequence goes on after it has failed. With an exception handler, only a trigger for that case makes it. */
  private isHandled(activity: Stage): boolean {
    const hasHandler = this.activities.some(({ type }) => type === HANDLER);
    const triggers = activity.outputs.map(triggerOf);
    if (!MAY_FAIL.test(activity.type)) return false;
    const isAskedFor = (link: Link): boolean =>
      triggerOf(link) === 'custom' && /RUNFAILED|\$ReturnValue/i.test(said(link.out, 'TriggerExpression'));
    if (triggers.some((each) => /^(failed|otherwise|return value)$/.test(each)) || activity.outputs.some(isAskedFor))
      return true;
    const isCareless = !hasHandler && triggers.some((each) => each === 'always' || each === 'custom');
    if (isCareless)
      this.sequence.scope.check(
        `${activity.name} has a trigger that does not ask for success, so the job goes on if it fails.`,
      );
    return isCareless;
  }

  private isAsked(activity: Stage, what: string): boolean {
    const isTrigger = what === '$ReturnValue' && activity.outputs.some((link) => triggerOf(link) === 'return value');
    return isTrigger || this.texts.includes(nameKey(`${activity.name}.${what}`));
  }

  private valueOf(name: string): Term | undefined {
    const key = nameKey(name);
    if (Object.hasOwn(STATES, key)) return number(STATES[key] ?? 0);
    const [, owner = '', what = ''] = /^([^.]+)\.(.+)$/.exec(key) ?? [];
    const activity = findNamed(this.activities, owner);
    if (activity?.type === HANDLER && what === '$errmessage') return call('error_message', VARCHAR);
    if (activity?.type === 'CJSJobActivity' && what === '$jobname')
      return constant(property(activity.block, 'Jobname'));
    const type =
      activity && Object.hasOwn(OWN_VALUES, what) && (what === '$jobstatus' || activity.type === 'CJSExecCmdActivity')
        ? OWN_VALUES[what]
        : undefined;
    return this.variables.get(key) ?? (type && this.variable(name, type));
  }

  private variable(name: string, type: Type, link?: Link): Term {
    const key = link ? `${nameKey(name)} ${said(link.out, 'Identifier')}` : nameKey(name);
    const term = this.variables.get(key) ?? { text: `$${this.parameters.names.free(name)}`, type, isNullable: false };
    this.variables.set(key, term);
    return term;
  }

  private marked(activity: Stage, reason: string): Yaml[] {
    this.sequence.outcome.stages.push({ name: activity.name, type: activity.type, isDone: false });
    return [script(`${marked(originalOf(activity), () => refuse(reason)).text};`)];
  }
}

function guarded(condition: Term, steps: Yaml[]): Yaml[] {
  return condition === TRUE || steps.length === 0 ? steps : [keys({ if: condition.text, then: steps })];
}

function together(branches: readonly Yaml[][]): Yaml[] {
  const some = branches.filter(({ length }) => length > 0);
  return some.length > 1
    ? [keys({ parallel: some.map((steps) => (steps.length > 1 ? keys({ steps }) : (steps[0] ?? ''))) })]
    : (some[0] ?? []);
}
