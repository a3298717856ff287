import { isView } from '../algebra/dataflow';
import { forgetNulls } from '../algebra/nulls';
import type { CustomFunction, Runnable } from '../algebra/program';
import { bindCondition } from '../expressions/bind';
import type { Entity, Observer } from '../expressions/notes';
import { bindScript } from '../expressions/scripts';
import { bindAudit } from '../steps/audit';
import type { Located } from '../syntax/place';
import { bindBindings, type Binding } from './bindings';
import { jobsRunning, reaches } from './call-graph';
import { bindAlone } from './containers';
import { noteDeclarations } from './declaration-notes';
import { checkDatastore } from './environment';
import { FlowBinder } from './flow-binder';
import { bindGlossary, type Term } from './glossaries';
import { JobStepBinder } from './job-steps';
import { START, type ObjectFile } from './object-files';
import { notePart } from './part-notes';
import { bindRule, type Rule } from './rules';
import { checkSchedules } from './schedules';
import { bindScorecard, type Scorecard } from './scorecards';
import { bindService, type Service } from './services';
import type { Sources } from './sources';
import { Unit } from './unit';
import { bindTest, type UnitTest } from './unit-tests';
import { bindVariables } from './variables';
import { bindVault } from './vault';
import type { Vault } from './vault/model';

/** What it holds is fit to run only if neither its file nor one that it uses has an error. */
export interface Compiled {
  readonly unit: Unit;
  readonly runnable?: Runnable;
  readonly custom?: CustomFunction;
  readonly service?: Service;
  readonly test?: UnitTest;
  readonly rule?: Rule;
  readonly bindings?: readonly Binding[];
  readonly scorecard?: Scorecard;
  readonly terms?: readonly Term[];
  readonly vault?: Vault;
}

/** An object is compiled for a job, whose globals it sees. By default that is the first that runs it. */
export function compile(
  sources: Sources,
  object: ObjectFile,
  job: ObjectFile | undefined = jobsRunning(sources, object)[0],
): Compiled {
  return sources.memo.get('compile', `${object.file} ${job?.file}`, () => {
    const unit = new Unit(sources, object, job);
    return { unit, ...bind(unit) };
  });
}

/** The same without what it compiles to, which for a whole project would be most of the memory. */
export function check(
  sources: Sources,
  object: ObjectFile,
  job: ObjectFile | undefined = jobsRunning(sources, object)[0],
): Unit {
  return sources.memo.get('check', `${object.file} ${job?.file}`, () => {
    const unit = new Unit(sources, object, job);
    bind(unit);
    forgetNulls();
    return unit;
  });
}

/** Binds it once more, and tells the observer what its names stand for. */
export function observeObject(sources: Sources, object: ObjectFile, observe: Observer): void {
  noteDeclarations(sources, object, observe);
  bind(new Unit(sources, object, jobsRunning(sources, object)[0], observe));
  forgetNulls();
}

/** What it declares. While it is being asked for that, nothing. */
export function declarationsIn(sources: Sources, object: ObjectFile): readonly Entity[] {
  const compute = (): Entity[] => {
    const declared: Entity[] = [];
    observeObject(sources, object, (note) => void (note.kind === 'declares' && declared.push(note.entity)));
    return declared;
  };
  return sources.memo.isRunning('declarations', object.file)
    ? []
    : sources.memo.get('declarations', object.file, compute);
}

function bind(unit: Unit): Omit<Compiled, 'unit'> {
  const { sources, object } = unit;
  switch (object.kind) {
    case 'job':
    case 'workflow':
      return { runnable: bindSequence(object.kind, unit) };
    case 'dataflow':
      return { runnable: bindDataflow(unit) };
    case 'function':
      return { custom: bindFunction(unit) };
    case 'container':
      bindAlone(unit)?.bindAll();
      return {};
    case 'table':
      unit.require('datastore', { value: object.name.slice(0, object.name.indexOf('.')), span: START });
      return {};
    case 'datastore': {
      const datastore = sources.definition('datastore', object).value;
      if (datastore) checkDatastore(datastore, unit);
      return {};
    }
    case 'service':
      return { service: bindService(unit) };
    case 'test':
      return { test: bindTest(unit) };
    case 'rule': {
      const rule = bindRule(unit);
      return { rule, bindings: rule && bindBindings(rule, unit) };
    }
    case 'scorecard':
      return { scorecard: bindScorecard(unit) };
    case 'glossary':
      return { terms: bindGlossary(unit) };
    case 'vault':
      return { vault: bindVault(unit) };
    case 'cleansing':
    case 'format':
      return {};
  }
}

function bindSequence(kind: 'job' | 'workflow', unit: Unit): Runnable | undefined {
  const { sources, object } = unit;
  const { name, file } = object;
  const options = sources.definition(kind, object).value;
  if (!options) return undefined;
  const variables = bindVariables(unit);
  const scope = unit.scope(variables);
  const sequence = { kind, name, file, variables, steps: new JobStepBinder(scope, unit).bindAll(options.steps, '') };
  if ('schedules' in options) checkSchedules(options, unit);
  if ('max_parallel' in options) return { ...sequence, runOnce: false, maxParallel: options.max_parallel };

  const { run_once: runOnce, continuous, keySpans } = options;
  if (runOnce && reaches(sources, object, object)) {
    unit.report(
      'cycle',
      keySpans.run_once ?? START,
      `${name} runs itself, and would wait for its own end. Remove 'run_once'.`,
    );
  }
  const until = continuous && {
    condition: bindCondition(continuous.until, scope),
    site: { file, span: continuous.until.span, label: '' },
  };
  return {
    ...sequence,
    runOnce,
    recoverAsUnit: options.recover_as_unit,
    continuous: until && { until, pauseSeconds: continuous.pause },
  };
}

export function bindDataflow(unit: Unit): (Runnable & { readonly kind: 'dataflow' }) | undefined {
  const { name, file } = unit.object;
  const options = unit.sources.definition('dataflow', unit.object).value;
  if (!options) return undefined;
  const variables = bindVariables(unit);
  const scope = unit.scope(variables);
  const audited = options.audit?.labels.map(({ value }) => value.of.value);
  const binder = new FlowBinder(options.steps, scope, unit, { audited });
  const parts = binder.bindAll();
  const view = parts.loads.find(isView);
  if (view && (!parts.loads.every(isView) || options.audit))
    unit.report(
      'misplaced',
      view.site.file === file ? view.site.span : START,
      'A dataflow that makes a view reads no row. So it has no audit, and all its targets are views.',
    );
  const noteLink = (link: Located<string>): void => {
    if (!unit.observe) return;
    binder.names.offer(link.span, '', unit.observe, true);
    if (link.value.includes('/')) notePart(unit.sources, unit.object, link, unit.observe);
    else binder.names.note(link, unit.observe);
  };
  const flow = { ...parts, audit: bindAudit(options.audit, { links: parts.links, file, noteLink }, scope) };
  return { kind: 'dataflow', name, file, variables, runOnce: options.run_once, flow };
}

function bindFunction(unit: Unit): CustomFunction | undefined {
  const { name, file } = unit.object;
  const options = unit.sources.definition('function', unit.object).value;
  if (!options) return undefined;
  const { returns } = options;
  const variables = bindVariables(unit);
  const body = bindScript(options.script, file, unit.scope(variables), returns);
  return { name, variables, returns, body, site: { file, span: options.keySpans.script ?? START, label: '' } };
}
