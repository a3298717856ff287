import type { Flow, Link, Load } from '../algebra/dataflow';
import type { Relation, Site } from '../algebra/relation';
import type { Table } from '../algebra/storage';
import type { Scope } from '../expressions/scope';
import { STEP_TYPES } from '../steps';
import { unknownRows, type Input, type Result, type Step } from '../steps/step';
import { findNamed, nameKey, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { Named } from '../syntax/schema';
import { valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import type { Unit } from './unit';

export const MAX_STEPS = 1000;

/** How a dataflow finds tables, which for a template table means compiling a part of another dataflow. */
export interface Tables {
  find(reference: Located<string>, unit: Unit): Table | undefined;
  recreated(reference: Located<string>, columns: Table['columns'], unit: Unit): Table | undefined;
}

/** Binds a dataflow's steps, each after the steps that it reads. */
export class FlowBinder {
  private readonly byName: ReadonlyMap<string, Named<YamlNode>>;
  private readonly results = new Map<Named<YamlNode>, Result | undefined>();
  private readonly waiting: Named<YamlNode>[] = [];

  constructor(
    private readonly steps: readonly Named<YamlNode>[],
    private readonly scope: Scope,
    private readonly unit: Unit,
    private readonly tables: Tables,
  ) {
    const surplus = steps[MAX_STEPS];
    if (surplus) unit.report('too-large', surplus.span, `A dataflow may have ${MAX_STEPS} steps. Split it.`);
    this.byName = new Map(surplus ? [] : steps.map((step) => [nameKey(step.name), step]));
  }

  bindAll(): Flow {
    const links: Link[] = [];
    const loads: Load[] = [];
    for (const step of this.byName.values()) {
      const { output, named = [], load } = this.resultOf(step) ?? {};
      const own = output ?? load?.rows;
      if (own) links.push({ name: step.name, relation: own });
      links.push(...named.map(({ name, relation }) => ({ name: `${step.name}.${name}`, relation })));
      if (load) loads.push(load);
    }
    return { links, loads };
  }

  /** Binds only this step and what it reads. */
  bindOne(name: string): Result | undefined {
    const step = this.byName.get(nameKey(name));
    return step && this.resultOf(step);
  }

  private resultOf(step: Named<YamlNode>): Result | undefined {
    if (!this.results.has(step)) {
      this.waiting.push(step);
      this.results.set(step, this.bind(step));
      this.waiting.pop();
    }
    return this.results.get(step);
  }

  private bind({ name, span, value: node }: Named<YamlNode>): Result | undefined {
    const { unit, tables, scope } = this;
    const { report } = unit;
    if (name.includes('.'))
      report('bad-value', span, "A step's name cannot have a dot, which stands before an output's name.");
    const written = valueOfKey(node, 'type');
    if (written?.kind !== 'text') {
      report('missing-key', span, `The step ${name} needs a 'type': one of ${namesOf(STEP_TYPES).join(', ')}.`);
      return undefined;
    }
    const type = findNamed(STEP_TYPES, written.value);
    if (!type)
      report(
        'bad-value',
        written.span,
        `There is no step type '${written.value}'.${suggestion(written.value, namesOf(STEP_TYPES))}`,
      );

    const site: Site = { file: unit.object.file, span, label: `Step ${name}` };
    const step: Step = {
      name,
      site,
      report,
      scope,
      input: (reference) => this.input(reference, site),
      table: (reference) => tables.find(reference, unit),
      recreatedTable: (reference, columns) => tables.recreated(reference, columns, unit),
      format(reference) {
        const object = unit.find('format', reference);
        return object && unit.sources.definition('format', object).value;
      },
    };
    return type?.compile(node, step);
  }

  private input(reference: Located<string>, site: Site): Input {
    const [stepName = '', outputName] = reference.value.split(/\.(.*)/s);
    const relation = this.output(stepName, outputName, reference) ?? unknownRows(site);
    return { name: outputName ?? stepName, relation, columns: relation.columns };
  }

  private output(
    stepName: string,
    outputName: string | undefined,
    { value, span }: Located<string>,
  ): Relation | undefined {
    const { report } = this.unit;
    const step = this.byName.get(nameKey(stepName));
    if (!step) {
      const others = this.steps.filter((each) => each !== this.waiting.at(-1));
      report('unknown-step', span, `There is no step '${stepName}'.${suggestion(stepName, namesOf(others))}`);
      return undefined;
    }
    if (this.waiting.includes(step)) {
      const circle = [step, ...this.waiting.slice(this.waiting.indexOf(step)).reverse()];
      report(
        'cycle',
        span,
        `The steps feed each other in a cycle: ${namesOf(circle).join(' → ')}. Break one of these links.`,
      );
      return undefined;
    }
    const result = this.resultOf(step);
    if (!result) return undefined;
    const { output, named = [] } = result;
    const relation = outputName === undefined ? output : findNamed(named, outputName)?.relation;
    if (relation) return relation;
    const choices = [...(output ? [step.name] : []), ...named.map(({ name }) => `${step.name}.${name}`)];
    const advice = outputName === undefined ? ` Choose from ${choices.join(', ')}.` : suggestion(value, choices);
    const hint = nameKey(outputName ?? '') === 'rejects' ? ' A file source has it with `on_error: reject`.' : advice;
    report(
      'unknown-step',
      span,
      choices.length > 0
        ? `There is no output '${value}'.${hint}`
        : `${step.name} is a target, and has no output to read.`,
    );
    return undefined;
  }
}
