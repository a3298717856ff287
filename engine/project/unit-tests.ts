import type { Column, DeclaredColumn } from '../algebra/column';
import type { Link } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import type { Table } from '../algebra/storage';
import { nodesOf } from '../algebra/traversal';
import { describedAll, offers, usesColumn } from '../expressions/notes';
import { counted } from '../syntax/counted';
import { isError } from '../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located, Place } from '../syntax/place';
import type { Named } from '../syntax/schema';
import { spanFinder } from '../syntax/yaml-offsets';
import type { YamlText } from '../syntax/yaml-tree';
import { jobsRunning, reaches } from './call-graph';
import { compile } from './compile';
import type { RowsOptions, TestOptions } from './definitions/test';
import { START, type ObjectFile } from './object-files';
import { notePart } from './part-notes';
import { checkSettable } from './settable';
import { tables } from './tables';
import type { Unit } from './unit';

export interface UnitTest extends Pick<TestOptions, 'now' | 'cases'> {
  readonly name: string;
  readonly file: string;
  readonly subject: ObjectFile;
  readonly set: readonly (readonly [name: string, text: string])[];
  readonly sources: readonly LinkRows[];
  readonly tables: readonly TableRows[];
  readonly expected: {
    readonly links: readonly LinkRows[];
    readonly tables: readonly TableRows[];
    readonly printed?: Located<readonly string[]>;
    readonly error?: Located<string>;
  };
}

/** Rows as a test writes them, with the columns that they may have. */
export interface TestRows extends RowsOptions {
  readonly name: string;
  readonly place: Place;
  readonly columns: readonly (Column | DeclaredColumn)[];
}

export interface LinkRows extends TestRows {
  readonly dataflow: string;
  readonly link: string;
}

export interface TableRows extends TestRows {
  readonly table: Table;
}

/** The name under which a test sees what a row is to do to its table. */
export const OPERATION = '(operation)';

export function bindTest(unit: Unit): UnitTest | undefined {
  const { name, file } = unit.object;
  const options = unit.sources.definition('test', unit.object).value;
  const subject = options && subjectOf(options, unit);
  if (!options || !subject) return undefined;
  const { expect, now, cases } = options;
  checkSettable(options.set, [subject, ...jobsRunning(unit.sources, subject).slice(0, 1)], unit);
  checkCases(options, subject, unit);
  const ofTables = (all: readonly Named<RowsOptions>[] = []): TableRows[] =>
    all.flatMap((each) => {
      const table = tables.find({ value: each.name, span: each.span }, unit);
      if (each.value.ordered) unit.report('bad-value', each.span, "A table's rows have no order. Leave out 'ordered'.");
      return table ? [{ ...rowsOf(each, table.columns, unit), table }] : [];
    });
  const located = <T>(value: T | undefined, span = START): Located<T> | undefined =>
    value === undefined ? undefined : { value, span };
  return {
    ...{ name, file, subject, now, cases },
    set: options.set.map((each) => [each.name, each.value]),
    sources: options.sources.flatMap((each) => linkRows(each, subject, sourceColumns, unit) ?? []),
    tables: ofTables(options.tables),
    expected: {
      links: (expect?.links ?? []).flatMap((each) => linkRows(each, subject, linkColumns, unit) ?? []),
      tables: ofTables(expect?.tables),
      printed: located(expect?.printed, expect?.keySpans.printed),
      error: located(expect?.error, expect?.keySpans.error),
    },
  };
}

/** The node whose rows a test gives in place of a source step's. */
export function scanOf({ name, relation }: Link): Relation | undefined {
  const nodes = nodesOf([relation]);
  return nodes.every(({ site }) => site.step === name)
    ? nodes.find(({ kind }) => /^(table|file|sql)$/.test(kind))
    : undefined;
}

function sourceColumns(link: Link): readonly Column[] | undefined {
  return scanOf(link) && link.relation.columns;
}

function linkColumns({ relation, withOperation }: Link): readonly Column[] {
  return (withOperation?.() ?? relation).columns;
}

function subjectOf({ run, function: called, keySpans, span }: TestOptions, unit: Unit): ObjectFile | undefined {
  if (run && !called) return unit.find('runnable', run);
  if (called && !run) return unit.find('function', called);
  unit.report(
    run ? 'conflicting-keys' : 'missing-key',
    keySpans.run ?? { ...span, end: span.start },
    "A test has either 'run' or 'function'.",
  );
  return undefined;
}

function checkCases({ cases, expect, keySpans }: TestOptions, subject: ObjectFile, { sources, report }: Unit): void {
  const at = keySpans.run ?? keySpans.function ?? START;
  if (subject.kind !== 'function') {
    const isSaid = expect && (expect.links.length + expect.tables.length > 0 || expect.printed || expect.error);
    if (keySpans.cases) report('conflicting-keys', keySpans.cases, "'cases' is for a function.");
    if (!isSaid)
      report('missing-key', at, "This test expects nothing. Give 'expect' its links, tables, printed or error.");
    return;
  }
  if (cases.length === 0) report('missing-key', at, "The test of a function needs 'cases'.");
  for (const span of [keySpans.sources, keySpans.expect])
    if (span) report('conflicting-keys', span, "A function's test has 'cases' in place of this.");
  const parameters = sources.declarations(subject)?.parameters;
  const least = parameters?.filter(({ value }) => !value.default).length ?? 0;
  for (const { with: args, returns, error, span } of cases) {
    if (!returns === !error) report('missing-key', span, "A case has either 'returns' or 'error'.");
    if (parameters && (args.length < least || args.length > parameters.length))
      report(
        'arguments',
        span,
        `${subject.name} takes ${counted(parameters.length, 'argument')}, and not ${args.length}.`,
      );
  }
}

function linkRows(
  written: Named<RowsOptions>,
  subject: ObjectFile,
  columnsOf: (link: Link) => readonly Column[] | undefined,
  unit: Unit,
): LinkRows | undefined {
  const { sources, observe } = unit;
  const { dataflow, name } = partsOf(written, subject, unit);
  if (!dataflow) return undefined;
  const compiled = compile(sources, dataflow, subject.kind === 'job' ? subject : undefined);
  if (observe) notePart(sources, dataflow, name, observe);
  if (compiled.runnable?.kind !== 'dataflow' || compiled.unit.diagnostics.some(isError)) return undefined;
  const { links } = compiled.runnable.flow;
  const link = findNamed(links, name.value);
  const columns = link && columnsOf(link);
  if (link && columns) return { ...rowsOf(written, columns, unit), dataflow: dataflow.name, link: link.name };
  const choices = namesOf(links.filter(columnsOf));
  const problem = link ? `${link.name} is no source.` : `${dataflow.name} has no step or output '${name.value}'.`;
  unit.report('unknown-step', name.span, problem + suggestion(name.value, choices));
  return undefined;
}

function partsOf(
  { name, span }: Named<unknown>,
  subject: ObjectFile,
  unit: Unit,
): { dataflow?: ObjectFile; name: Located<string> } {
  if (subject.kind === 'dataflow') return { dataflow: subject, name: { value: name, span } };
  const [first = '', ...rest] = name.split('.');
  const quotes = span.end - span.start > name.length ? 1 : 0;
  const middle = span.start + quotes + first.length;
  const found = unit.find('runnable', { value: first, span: { start: span.start + quotes, end: middle } });
  const dataflow = found?.kind === 'dataflow' && reaches(unit.sources, subject, found) ? found : undefined;
  if (found && !dataflow)
    unit.report('unknown-object', span, `${found.name} is no dataflow that ${subject.name} runs.`);
  return {
    dataflow,
    name: { value: rest.join('.'), span: { start: Math.min(middle + 1, span.end), end: span.end - quotes } },
  };
}

/** The columns of a CSV file are checked when it is read. */
function rowsOf({ name, span, value }: Named<RowsOptions>, columns: TestRows['columns'], unit: Unit): TestRows {
  for (const mention of value.rows.flatMap((each): readonly Mention[] => ('kind' in each ? headerOf(each) : each))) {
    const column = findNamed(columns, mention.name);
    unit.observe?.(offers(mention.span, () => describedAll({ columns })));
    if (!column)
      unit.report(
        'unknown-column',
        mention.span,
        `${name} has no column '${mention.name}'.${suggestion(mention.name, namesOf(columns))}`,
      );
    else if (column.name !== OPERATION) unit.observe?.(usesColumn(column, mention.span));
  }
  return { ...value, name, columns, place: { file: unit.object.file, span } };
}

/** The delimiter of a test's CSV is the first of these that its header has. */
export function delimiterOf(csv: string): string {
  return /^\s*(?:"[^"]*"|[^,;|\t\r\n"])*([,;|\t])/.exec(csv)?.[1] ?? ',';
}

type Mention = Pick<Named<unknown>, 'name' | 'span'>;

function headerOf(csv: YamlText): Mention[] {
  const [spanOf, delimiter] = [spanFinder(csv), delimiterOf(csv.value)];
  const [header = ''] = /^\s*.*/.exec(csv.value) ?? [];
  const names = new RegExp(`"([^"]*)"|[^\\s${delimiter}"](?:[^${delimiter}]*[^\\s${delimiter}])?`, 'g');
  return [...header.matchAll(names)].map(({ 0: whole, 1: quoted, index }) => ({
    name: quoted ?? whole,
    span: spanOf(index, index + whole.length),
  }));
}
