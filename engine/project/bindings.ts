import { sourceColumn } from '../algebra/column';
import { tableScan, type Relation, type Site } from '../algebra/relation';
import { constant } from '../algebra/scalar';
import { tableName } from '../algebra/storage';
import { bindPath } from '../expressions/bind';
import { declares } from '../expressions/notes';
import { streamOf } from '../idioms/stream';
import { unknownRows, type Judgement } from '../steps/step';
import { isError } from '../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import { compile } from './compile';
import type { BindingOptions } from './definitions/rule';
import type { ObjectFile } from './object-files';
import { notePart } from './part-notes';
import { appliedWith, type Rule } from './rules';
import { tables, withoutMain } from './tables';
import type { Unit } from './unit';

/** The rows that a rule is scored on. Two with one title have the same rows and columns. */
interface Source {
  readonly title: string;
  readonly rows: Relation;
  /** Set for a link, whose rows may depend on that dataflow's variables. */
  readonly dataflow?: ObjectFile;
}

export interface Binding extends Source, Judgement {
  readonly name: string;
  readonly rule: Rule;
  readonly site: Site;
}

export function bindBindings(rule: Rule, unit: Unit): Binding[] {
  return rule.options.bindings.flatMap(({ name, span, value: options }) => {
    const site = { file: unit.object.file, span, label: `Rule ${rule.name}, binding ${name}` };
    unit.observe?.(declares({ kind: 'binding', name, place: { file: site.file, span } }));
    const source = sourceOf(options, site, unit);
    const rows = source ? streamOf(source.rows) : unknownRows(site);
    const scope = { ...unit.scope([]), inputs: [{ ...rows, name }], rows };
    const judgement = appliedWith(rule, { value: rule.name, span }, options.with, scope, unit);
    return source ? [{ ...source, ...judgement, name, rule, site }] : [];
  });
}

function sourceOf({ table, file, format, dataflow, link }: BindingOptions, site: Site, unit: Unit): Source | undefined {
  const given = [table, file, format, dataflow, link].filter(Boolean).length;
  if (table && given === 1) {
    const found = tables.find(table, unit);
    return found && { title: withoutMain(tableName(found)), rows: tableScan(found, { ...site, span: table.span }) };
  }
  if (file && format && given === 2) return filesOf(file, format, site, unit);
  if (dataflow && link && given === 2) return linkOf(dataflow, link, unit);
  const isMixed = [table, file ?? format, dataflow ?? link].filter(Boolean).length > 1;
  const choices = "either 'table'; 'file' and 'format'; or 'dataflow' and 'link'";
  return void unit.report(isMixed ? 'conflicting-keys' : 'missing-key', site.span, `A binding has ${choices}.`);
}

function filesOf(
  file: NonNullable<BindingOptions['file']>,
  reference: Located<string>,
  site: Site,
  unit: Unit,
): Source | undefined {
  const scope = unit.scope([]);
  const [path, format] = [constant(bindPath(file.value, scope)), scope.objects.format(reference)];
  if (!format) return undefined;
  const written = file.value.map((part) => (typeof part === 'string' ? part : `[${part.name}]`)).join('');
  const columns = format.columns.map(sourceColumn);
  return {
    title: `${written} as ${format.name}`,
    rows: { kind: 'file', path, format, columns, inputs: [], ordered: true, site: { ...site, span: file.span } },
  };
}

function linkOf(reference: Located<string>, name: Located<string>, unit: Unit): Source | undefined {
  const dataflow = unit.find('runnable', reference);
  if (dataflow && dataflow.kind !== 'dataflow')
    unit.report('unknown-object', reference.span, `${dataflow.name} is a ${dataflow.kind}, and has no rows.`);
  if (dataflow?.kind !== 'dataflow') return undefined;
  if (unit.observe) notePart(unit.sources, dataflow, name, unit.observe);
  const { runnable, unit: own } = compile(unit.sources, dataflow);
  const links = runnable?.kind === 'dataflow' ? runnable.flow.links : undefined;
  const link = links && findNamed(links, name.value);
  if (links && !link && !own.diagnostics.some(isError)) {
    const advice = suggestion(name.value, namesOf(links));
    unit.report('unknown-step', name.span, `${dataflow.name} has no step or output '${name.value}'.${advice}`);
  }
  return link && { title: `${dataflow.name}.${link.name}`, rows: link.relation, dataflow };
}
