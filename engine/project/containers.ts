import { isUnknownColumns, sourceColumn } from '../algebra/column';
import { copied, mapping, mappingAs, project, series, type Site } from '../algebra/relation';
import { columnValue, constant, INVALID, literal, required, type Scalar } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { bindStored } from '../expressions/bind';
import { stored } from '../expressions/coercion';
import { declaredColumns, type ColumnOptions } from '../expressions/declarations';
import type { Entity, Observer, Pairing } from '../expressions/notes';
import type { Scope } from '../expressions/scope';
import { mapRows, streamOf, withRows, type Stream } from '../idioms/stream';
import { columnOf } from '../steps/columns';
import { unknownRows, unobserved, type GivenInput, type Result, type Step } from '../steps/step';
import type { Expression } from '../syntax/ast';
import { aboutColumn } from '../syntax/diagnostics';
import { findNamed, nameKey, namesOf, suggestion } from '../syntax/names';
import { positionOf, type Located } from '../syntax/place';
import type { Named } from '../syntax/schema';
import { reaches } from './call-graph';
import { check } from './compile';
import { noteOneOf } from './declaration-notes';
import type { ContainerOptions } from './definitions/reusables';
import { FlowBinder, type Budget } from './flow-binder';
import type { ObjectFile } from './object-files';
import { Unit } from './unit';
import { bindArguments, bindVariables, noteArguments } from './variables';

export interface Use {
  readonly reference: Located<string>;
  readonly args: readonly Named<Expression>[];
  readonly inputs: readonly Named<GivenInput>[];
  /** What stands before the names of the steps around it. */
  readonly prefix: string;
  readonly budget: Budget;
}

/** A container by itself, whose inputs have the columns that it declares. */
export function bindAlone(unit: Unit): FlowBinder | undefined {
  const options = unit.sources.definition('container', unit.object).value;
  if (!options) return undefined;
  const { file } = unit.object;
  const inputs = options.inputs.map(({ name, span, value: { columns } }) => {
    const site: Site = { file, span, label: name };
    if (!columns) return { name, span, value: unknownRows(site) };
    const rows = series(sourceColumn({ name: '', type: BIGINT, origin: site }), INVALID, site);
    const mappings = declaredColumns(columns, file).map((column) => mappingAs(column, literal(null, column.type)));
    // Whether the rows have earlier values shows only where it is used.
    const before = new Map(mappings.map(({ column }) => [column, columnValue(column)]));
    return { name, span, value: { ...streamOf(project(rows, mappings, site)), before } };
  });
  return new FlowBinder(options.steps, unit.scope(bindVariables(unit)), unit, { inputs, outputs: options.outputs });
}

/** A container's steps are bound anew for each use, so that columns which it does not declare pass through. */
export function useContainer(use: Use, step: Step, outer: Unit): Result | undefined {
  const { sources } = outer;
  const { reference } = use;
  const object = outer.find('container', reference);
  const options = object && sources.definition('container', object).value;
  if (!object || !options) return undefined;
  if (reaches(sources, object, object)) {
    step.report('cycle', reference.span, `${object.name} holds itself, directly or through other containers.`);
    return undefined;
  }
  noteArguments(object, use.args, outer);
  const observe = outer.observe && pinning(object, options, use, outer.observe);
  const unit = new Unit(sources, object, outer.job, observe, outer.tapper);
  const inputs = inputsFor(options, use, unobserved(step));
  const prefix = `${use.prefix}${step.name}/`;
  const binder = new FlowBinder(options.steps, scopeFor(options, use, step, unit), unit, {
    inputs,
    outputs: options.outputs,
    prefix,
    budget: use.budget,
  });
  const inner = binder.bindAll();
  const named = binder.outputs();

  for (const global of unit.usedGlobals) outer.usedGlobals.add(global);
  const own = new Set(
    unit.diagnostics.length > 0
      ? check(sources, object, outer.job).diagnostics.map(({ code, span }) => `${code} ${span.start}`)
      : [],
  );
  for (const problem of unit.diagnostics.filter(({ code, span }) => !own.has(`${code} ${span.start}`))) {
    const { file, line } = positionOf(problem, sources.text(problem.file));
    step.report(
      problem.code,
      reference.span,
      `Here ${object.name} has a problem at ${file}:${line}: ${problem.message}`,
    );
  }
  const [only, other] = named;
  return only && !other ? { inner, output: only.stream, alias: only } : { inner, named };
}

/**
 * Tells the observer of the inputs' columns that the container knows by name. Gives the observer for its steps, which
 * finds those that it names without declaring them.
 */
function pinning({ file }: ObjectFile, options: ContainerOptions, { inputs }: Use, observe: Observer): Observer {
  const known = options.inputs.map(({ name, span }): Entity => ({ kind: 'input', name, place: { file, span } }));
  const undeclared = inputs.flatMap(({ name, span, value: { link, columns } }) => {
    noteOneOf(known, { value: name, span }, observe);
    const declared = declaredColumns(findNamed(options.inputs, name)?.value.columns ?? [], file);
    // Rows whose columns are unknown have to have the declared ones too.
    const unknown = columns.find(isUnknownColumns);
    for (const partner of declared.filter((each) => !findNamed(columns, each.name))) {
      if (unknown) observe({ kind: 'pairs', link, column: { name: partner.name, origin: unknown.origin }, partner });
    }
    return columns.flatMap((column): Pairing[] => {
      const pairing = { kind: 'pairs', link, column, partner: findNamed(declared, column.name) } as const;
      if (pairing.partner) observe(pairing);
      return pairing.partner ? [] : [pairing];
    });
  });
  return (note) => {
    const named =
      note.kind === 'pairs'
        ? [note.column, note.partner].flatMap((each) => each?.origin.span ?? [])
        : note.kind === 'uses'
          ? [note.entity.place.span]
          : [];
    for (const pairing of undeclared) if (named.includes(pairing.column.origin.span)) observe(pairing);
  };
}

function scopeFor({ parameters }: ContainerOptions, { reference, args }: Use, step: Step, unit: Unit): Scope {
  const given = bindArguments(reference, args, parameters, step.scope, step.site.file);
  const values = new Map<string, Scalar>();
  const own = unit.scope([]);
  const scope: Scope = { ...own, variable: (name, span) => values.get(nameKey(name)) ?? own.variable(name, span) };
  for (const { name, value } of parameters) {
    const argument = given.find(({ variable }) => variable === name)?.value;
    values.set(
      nameKey(name),
      constant(argument ?? (value.default ? bindStored(value.default, value.type, name, scope) : INVALID)),
    );
  }
  return scope;
}

function inputsFor(options: ContainerOptions, { reference, inputs }: Use, step: Step): Named<Stream>[] {
  for (const { name, span } of inputs.filter((each) => !findNamed(options.inputs, each.name))) {
    step.report(
      'unknown-step',
      span,
      `${reference.value} has no input '${name}'.${suggestion(name, namesOf(options.inputs))}`,
    );
  }
  return options.inputs.map((declared) => {
    const given = findNamed(inputs, declared.name);
    if (!given && inputs.length < options.inputs.length) {
      step.report(
        'arguments',
        reference.span,
        `${reference.value} needs the input ${declared.name}. Give it under 'inputs'.`,
      );
    }
    return {
      ...declared,
      value: given ? conformed(given, declared.value.columns ?? [], step) : unknownRows(step.site),
    };
  });
}

/** The rows with the declared columns in their declared types. */
function conformed(
  { value: input, span }: Named<GivenInput>,
  declared: readonly Named<ColumnOptions>[],
  step: Step,
): Stream {
  const isWhole = declared.map(({ name }) => columnOf(input, { value: name, span }, step)).every((column) => column);
  if (!isWhole || input.columns.some(isUnknownColumns)) return unknownRows(step.site);
  const mappings = input.columns.map((column) => {
    const wanted = findNamed(declared, column.name)?.value;
    if (!wanted) return copied(column);
    const value = stored(
      { scalar: columnValue(column), span: input.link },
      wanted.type,
      `The column '${column.name}'`,
      aboutColumn(column.name, step.report),
    );
    return mapping(column.name, wanted.nullable ? value : required(value), column.origin);
  });
  return mapRows(withRows(input, input.relation), mappings, step.site);
}
