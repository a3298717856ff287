import { storedColumnsOf, type Link, type Load } from '../algebra/dataflow';
import type { Relation, Site } from '../algebra/relation';
import { choicesIn } from '../expressions/column-notes';
import { declares } from '../expressions/notes';
import type { Scope } from '../expressions/scope';
import { streamOf, visibleRows, withOperation, withRows, type Stream } from '../idioms/stream';
import { STEP_TYPES } from '../steps';
import {
  unknownRows,
  type Input,
  type NamedOutput,
  type Output,
  type Parts,
  type Result,
  type Step,
} from '../steps/step';
import { isError } from '../syntax/diagnostics';
import { linkParts } from '../syntax/links';
import { findNamed, nameKey, namesOf, sameName, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { Named } from '../syntax/schema';
import { textOfKey, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import { useContainer } from './containers';
import { DepthFirst } from './depth-first';
import { hasLoads, reportSharedKeys, reportUnusedSteps, type Numbering } from './flow-warnings';
import { LinkNames } from './link-names';
import { useRule } from './rules';
import { tables } from './tables';
import type { Unit } from './unit';

export const MAX_STEPS = 1000;

/** How many more steps a dataflow may have, with those of its containers. */
export interface Budget {
  steps: number;
}

/** What surrounds the steps of a dataflow or a container. */
export interface Surroundings {
  readonly inputs?: readonly Named<Stream>[];
  readonly outputs?: readonly Named<Located<string>>[];
  /** What stands before the names of its steps in logs and messages. */
  readonly prefix?: string;
  readonly budget?: Budget;
  /** The links that audit labels measure, some with a column. */
  readonly audited?: readonly string[];
}

/** Binds the steps of a dataflow or container, each after the steps that it reads. */
export class FlowBinder {
  readonly names: LinkNames;
  private readonly byName: ReadonlyMap<string, Named<YamlNode>>;
  private readonly bound = new DepthFirst((step: Named<YamlNode>) => this.bind(step));
  private readonly read = new Set<Stream>();
  private readonly readSteps = new Set<Named<YamlNode>>();
  /** By where they start, since an expression may be bound twice. */
  private readonly numberings = new Map<number, Numbering>();
  private readonly scope: Scope;
  private readonly prefix: string;
  private readonly budget: Budget;

  constructor(
    private readonly steps: readonly Named<YamlNode>[],
    scope: Scope,
    private readonly unit: Unit,
    private readonly around: Surroundings = {},
  ) {
    this.scope = { ...scope, onNumbering: (column, span) => this.numberings.set(span.start, { column, span }) };
    this.prefix = around.prefix ?? '';
    this.budget = around.budget ?? { steps: MAX_STEPS };
    const surplus = steps[Math.max(0, this.budget.steps)];
    if (surplus) unit.report('too-large', surplus.span, `A dataflow may have ${MAX_STEPS} steps. Split it.`);
    this.budget.steps -= steps.length;
    this.byName = new Map(surplus ? [] : steps.map((step) => [nameKey(step.name), step]));
    this.names = new LinkNames(unit.object.file, steps, around.inputs ?? [], (name) => {
      const step = this.byName.get(nameKey(name));
      return step && this.bound.results.get(step);
    });
    for (const { name, span } of around.inputs ?? []) {
      if (this.byName.has(nameKey(name))) unit.report('duplicate-name', span, `'${name}' is both an input and a step.`);
    }
  }

  bindAll(): Parts {
    const bound = [...this.byName.values()].map((step) => ({ step, result: this.bound.get(step) }));
    this.outputs();
    // A step that could not be read may be the one that reads an output.
    const isWhole = bound.every(({ result }) => result);
    const results = bound.flatMap(({ result }) => result ?? []);
    const { report, diagnostics, observe } = this.unit;
    // Steps that lead to no target at all are there to be previewed.
    if (isWhole && (results.some(hasLoads) || this.around.outputs?.length) && !diagnostics.some(isError)) {
      const unread = bound.flatMap(({ step, result }) =>
        result && !this.readSteps.has(step) ? [{ ...step, value: result }] : [],
      );
      reportUnusedSteps(unread, this.around.audited ?? [], report);
    }
    const inner = bound.flatMap(({ step, result }) =>
      (result?.inner?.numbered ?? []).map((column) => ({ column, span: step.span })),
    );
    const numberings = [...this.numberings.values(), ...inner];
    reportSharedKeys(numberings, report);
    if (observe) this.names.declare(observe);
    return {
      links: bound.flatMap(({ step, result }) => (result ? this.linksOf(step, result, isWhole) : [])),
      loads: results.flatMap(({ load, inner }) => load ?? inner?.loads ?? []),
      samples: results.flatMap(({ sample, inner }) => sample ?? inner?.samples ?? []),
      validations: results.flatMap(({ validation, inner }) => validation ?? inner?.validations ?? []),
      numbered: numberings.map(({ column }) => column),
    };
  }

  /** Binds only this step and what it reads. */
  bindOne(name: string): Result | undefined {
    const step = this.byName.get(nameKey(name));
    return step && this.bound.get(step);
  }

  /** The links that leave a container. Rows that are turned away inside it still are. */
  outputs(): NamedOutput[] {
    const inside = [...this.bound.results.values()].flatMap((result) => result?.named ?? []);
    return (this.around.outputs ?? []).map(({ name, span, value }) => {
      const place = { file: this.unit.object.file, span };
      const found = this.output(value, name, { ...place, label: name });
      this.unit.observe?.({ ...declares({ kind: 'output', name, place }), rows: found });
      const kind = inside.find(({ stream }) => stream === found)?.turnedAway;
      return { name, place, stream: withRows(found, found.relation), turnedAway: kind === 'bad' ? 'other' : kind };
    });
  }

  private linksOf(
    { name: own, span }: Named<YamlNode>,
    { output, named = [], load, inner }: Result,
    isWhole: boolean,
  ): Link[] {
    const name = this.prefix + own;
    const rows = output ? visibleRows(output) : load && loadedRows(load);
    const others = named.map(({ name: label, stream, turnedAway }): Link => {
      const isUnread = turnedAway !== undefined && !this.read.has(stream);
      if (isUnread && isWhole && turnedAway !== 'unlikely') {
        this.unit.report(
          'row-leak',
          span,
          `Nothing reads ${own}.${label}, so its rows end there. Load them somewhere, or read them with a peek.`,
        );
      }
      return {
        name: `${name}.${label}`,
        relation: visibleRows(stream),
        withOperation: withOperation(stream),
        leak: isUnread ? 'unread' : turnedAway === 'bad' ? 'rejects' : undefined,
      };
    });
    const main = rows ? [{ name, relation: rows, withOperation: output && withOperation(output) }] : [];
    return [...(inner?.links ?? []), ...main, ...others];
  }

  private bind({ name, span, value: node }: Named<YamlNode>): Result | undefined {
    const { unit, scope, prefix, budget } = this;
    const { report } = unit;
    if (name.includes('.'))
      report('bad-value', span, "A step's name cannot have a dot, which stands before an output's name.");
    const written = valueOfKey(node, 'type');
    const type = written?.kind === 'text' ? findNamed(STEP_TYPES, written.value) : undefined;
    const site: Site = { file: unit.object.file, span, label: `Step ${prefix}${name}`, step: prefix + name };
    const from = textOfKey(node, 'from');
    if (unit.observe && !type && from) this.input(from, name, site);
    if (written?.kind !== 'text') {
      report('missing-key', span, `The step ${name} needs a 'type', such as source, query or target.`);
      return undefined;
    }
    if (!type)
      report(
        'bad-value',
        written.span,
        `There is no step type '${written.value}'.${suggestion(written.value, namesOf(STEP_TYPES))}`,
      );

    const inputs: Input[] = [];
    unit.observe?.({ kind: 'guesses', span: node.span, choices: () => choicesIn({ ...scope, inputs }) });
    const step: Step = {
      name,
      link: prefix + name,
      node,
      site,
      report,
      scope,
      input: (reference) => {
        const input = this.input(reference, name, site);
        inputs.push(input);
        return input;
      },
      follower: (wanted) => this.steps.find(({ value }) => says(value, 'type', wanted) && says(value, 'from', name)),
      table: (reference) => tables.find(reference, unit),
      recreatedTable: (reference, columns) => tables.recreated(reference, columns, unit),
      format: (reference) => scope.objects.format(reference),
      container: (reference, args, inputs) => useContainer({ reference, args, inputs, prefix, budget }, step, unit),
      rule: (reference, args, seen) => useRule(reference, args, seen, unit),
      cleansing(reference) {
        const object = unit.find('cleansing', reference);
        return object && unit.sources.definition('cleansing', object).value?.categories;
      },
    };
    const result = type?.compile(unit.sources.readable(node, type.schema), step);
    const { output, named = [], takes } = result ?? {};
    unit.observe?.({
      kind: 'binds',
      step: { value: name, span },
      outputs: [
        ...(output ? [{ rows: output }] : []),
        ...named.map(({ name, stream, place }) => ({ name, rows: stream, place })),
      ],
      isFaulty: !result,
      takes,
    });
    return result && (unit.tapper?.around(result, step, unit) ?? result);
  }

  private input(reference: Located<string>, reader: string, site: Site): Input {
    const { step: stepName, output: outputName } = linkParts(reference.value);
    const rows = this.output(reference, reader, site);
    const entity = this.unit.observe && this.names.partsOf(reference.value)[outputName === undefined ? 0 : 1]?.entity;
    return { name: outputName ?? stepName, entity, ...rows };
  }

  private output(link: Located<string>, reader: string, site: Site): Output {
    const rows = this.readable(link, reader) ?? unknownRows(site);
    const { observe, tapper } = this.unit;
    tapper?.read(rows, { file: site.file, span: link.span });
    if (observe) {
      this.names.note(link, observe);
      this.names.offer(link.span, reader, observe);
      observe({ kind: 'reads', link, reader, rows });
    }
    return rows;
  }

  private readable(reference: Located<string>, reader: string): Output | undefined {
    const found: Output | undefined =
      findNamed(this.around.inputs ?? [], reference.value)?.value ?? this.outputOfStep(reference);
    if (found) this.read.add(found);
    if (!found?.history || found.history.reader === reader) return found;
    const problem = `${reference.value} feeds ${found.history.reader}, and so sees open versions only. It cannot feed another step too.`;
    this.unit.report('misplaced', reference.span, `${problem} Read ${found.history.reader}, or compare again.`);
    return undefined;
  }

  private outputOfStep({ value, span }: Located<string>): Output | undefined {
    const [{ report }, { waiting }] = [this.unit, this.bound];
    const { step: stepName, output: outputName } = linkParts(value);
    const step = this.byName.get(nameKey(stepName));
    if (!step) {
      const others = [...(this.around.inputs ?? []), ...this.steps.filter((each) => each !== waiting.at(-1))];
      if (this.byName.size > 0 || this.steps.length === 0)
        report('unknown-step', span, `There is no step '${stepName}'.${suggestion(stepName, namesOf(others))}`);
      return undefined;
    }
    if (waiting.includes(step)) {
      const circle = [step, ...waiting.slice(waiting.indexOf(step)).reverse()];
      report(
        'cycle',
        span,
        `The steps feed each other in a cycle: ${namesOf(circle).join(' → ')}. Break one of these links.`,
      );
      return undefined;
    }
    this.readSteps.add(step);
    const result = this.bound.get(step);
    if (!result) return undefined;
    const { output, named = [], alias } = result;
    const aliases = alias ? [alias.name] : [];
    const isMain = outputName === undefined || aliases.some((alias) => sameName(alias, outputName));
    const found = isMain ? output : findNamed(named, outputName)?.stream;
    if (found) return found;
    const choices = [
      ...(output ? [step.name] : []),
      ...[...aliases, ...namesOf(named)].map((name) => `${step.name}.${name}`),
    ];
    const advice =
      outputName === undefined
        ? ` Choose from ${choices.join(', ')}.`
        : (HINTS.get(nameKey(outputName)) ?? suggestion(value, choices));
    report(
      'unknown-step',
      span,
      choices.length > 0
        ? `There is no output '${value}'.${advice}`
        : `${step.name} is a target, and has no output to read.`,
    );
    return undefined;
  }
}

const HINTS = new Map([
  ['rejects', ' A file source, a query, a transformer or a table target has it with `on_error: reject`.'],
  ['missed', ' A lookup has it with `on_miss: reject`.'],
]);

function says(node: YamlNode, key: string, wanted: string): boolean {
  const value = valueOfKey(node, key);
  return value?.kind === 'text' && sameName(value.value, wanted);
}

function loadedRows(load: Load): Relation {
  return load.kind === 'table' ? visibleRows(streamOf(load.rows, storedColumnsOf(load))) : load.rows;
}
