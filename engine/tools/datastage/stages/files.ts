import { VARCHAR } from '../../../algebra/types';
import { stemOf } from '../../../designer/names';
import type { Column, Link, Stage } from '../design';
import { said, type Block } from '../dsx';
import { column, constant, orElse } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldsOf, type Flow, type Rows } from '../flow';
import { fieldOptions, formatOf, NEVER, optionsOf } from '../formats';
import { safeName, typed } from '../project-files';
import { listed, property } from '../properties';

/** A folder that is written out becomes a substitution parameter. */
export function pathOf(written: string, flow: Flow): string {
  const { parameters, files } = flow.context;
  const path = written.trim().replaceAll('\\', '/') || refuse('It names no file.');
  const [, folder = '', rest = path] = /^([^#*?[]*)\/(.*)$/s.exec(path) ?? [];
  if (folder === '') return parameters.filled(path);
  const last = safeName(folder.replace(/.*\//, ''));
  return `[${files.substitution(`${last}_Folder`, folder, 'data')}]/${parameters.filled(rest)}`;
}

/** A server job says in keys of its own what a parallel one has in its schema. */
function recordOf(pin: Block | undefined, { context }: Flow): Map<string, string> {
  if (context.design.kind === 'parallel') return optionsOf(property(pin, 'SchemaFormat'));
  if (said(pin, 'FixedWidth') === '1') refuse('Its columns have fixed widths. Write that format by hand.');
  const character = (written: string): string =>
    /^\d{3}$/.test(written) ? String.fromCharCode(Number(written)).replace('\0', '') : written;
  const delimiter = character(said(pin, 'ColDelim') || said(pin, 'Delimiter') || ',');
  return new Map([
    ['delim', delimiter],
    ['quote', character(said(pin, 'QuoteChar'))],
    ...(said(pin, 'NullString') ? [['null_field', said(pin, 'NullString')] as const] : []),
  ]);
}

/** After its file, unless parameters make that name. */
function formatName(path: string, link: Link): string {
  const stem = stemOf(path.replaceAll('\\', '/'));
  return stem === '' || /[#[*?]/.test(stem) ? link.name : stem;
}

function hasHeader(pin: Block | undefined): boolean {
  return property(pin, 'firstLineColumnNames') !== '' || said(pin, 'ColHeaders') === '1';
}

function refuseOptions(pin: Block | undefined, ...names: string[]): void {
  for (const name of names.filter((each) => property(pin, each)))
    refuse(`It has the option ${name}, which has no translation.`);
}

export function readFile({ outputs }: Stage, flow: Flow): void {
  const isParallel = flow.context.design.kind === 'parallel';
  for (const link of isParallel ? outputs.slice(0, 1) : outputs) {
    const { out: pin } = link;
    refuseOptions(pin, 'filter', 'schemafile', 'recordNumberField');
    const [named, first] = [property(pin, 'sourceNameField'), property(pin, 'first')];
    const columns = link.columns.filter(({ name }) => name !== named);
    if (columns.length === 0) refuse('Its columns are not declared.');
    const paths = [...listed(pin, 'file'), ...listed(pin, 'filepattern'), ...listed(pin, 'FileName')];
    const record = recordOf(pin, flow);
    const keysOfFormat = formatOf(record, columns, { hasHeader: hasHeader(pin), isRead: true });
    const format = flow.context.files.once('format', formatName(paths[0] ?? '', link), keysOfFormat);
    const rejects = isParallel ? property(pin, 'rejects') || 'continue' : 'fail';
    const sources = (paths.length > 0 ? paths : ['']).map((path) =>
      flow.add({
        type: 'source',
        file: pathOf(path, flow),
        format,
        file_name_column: named || undefined,
        on_error: rejects === 'fail' ? undefined : 'reject',
      }),
    );
    const together = (links: readonly string[], what: string): string =>
      links.length > 1 ? flow.addFor(what, { type: 'merge', from: links }) : (links[0] ?? '');
    const limit =
      first && (flow.context.parameters.expanded(first).value ?? refuse('Its number of rows is a parameter.'));
    const rows: Rows = {
      link: together(
        limit ? sources.map((from) => flow.addFor('First', { type: 'query', from, limit })) : sources,
        'All',
      ),
      columns: fieldsOf([...columns, ...link.columns.filter(({ name }) => name === named)]),
    };
    // A format's text for NULL holds for all columns. In a text column that has none, it is put back.
    const nullText = (keysOfFormat.null_text as string | undefined) ?? '';
    const hasNoNull = (each: Column): boolean =>
      !each.isNullable || !(record.has('null_field') || fieldOptions(each).has('null_field'));
    const mended = nullText === NEVER ? [] : columns.filter((each) => each.type.kind === 'varchar' && hasNoNull(each));
    flow.mapOnto(
      link,
      rows,
      rows.columns.map((each) => ({
        name: each.name,
        ...(mended.some(({ name }) => name === each.name)
          ? orElse(column({ ...each, isNullable: true }), constant(nullText))
          : column(each)),
      })),
    );
    if (rejects === 'fail') continue;
    const [, rejected] = outputs;
    const bad = together(
      sources.map((each) => `${each}.rejects`),
      'Bad',
    );
    if (rejected)
      flow.mapOnto(rejected, { link: bad, columns: [] }, [
        { name: rejected.columns[0]?.name ?? 'rejected', text: 'text', type: VARCHAR, isNullable: true },
      ]);
    else flow.addFor('Rejects', { type: 'peek', from: bad });
  }
}

export function writeFile({ inputs, outputs }: Stage, flow: Flow): void {
  if (outputs.length > 0) refuse('It has a reject link, and a file target rejects no row.');
  for (const link of inputs) {
    const [{ in: pin }, rows] = [link, flow.input(link)];
    refuseOptions(pin, 'filter', 'schemafile');
    const [path = '', other] = [...listed(pin, 'file'), ...listed(pin, 'FileName')];
    if (other !== undefined) refuse('It spreads its rows over several files.');
    const columns = rows.columns.map((each): Column => ({
      isKey: false,
      derivation: '',
      block: link.in as Block,
      ...link.columns.find(({ name }) => name === each.name),
      ...each,
    }));
    const format = flow.context.files.once(
      'format',
      formatName(path, link),
      formatOf(recordOf(pin, flow), columns, { hasHeader: hasHeader(pin), isRead: false }),
    );
    const isAppended = property(pin, 'append\\overwrite') === 'append' || said(pin, 'Append') === '1';
    flow.add({
      type: 'target',
      from: rows.link,
      file: pathOf(path, flow),
      format,
      mode: isAppended ? 'append' : undefined,
    });
  }
}

function dataSetPath(pin: Block | undefined, flow: Flow): string {
  return `${pathOf(property(pin, 'dataset', 'file'), flow).replace(/\.(ds|fs)$/i, '')}.parquet`;
}

/** A data set becomes a Parquet file. */
export function dataSet({ inputs, outputs }: Stage, flow: Flow): void {
  for (const link of inputs) {
    if (/>>|append/.test(property(link.in, 'datasetmode')))
      refuse('It appends to a data set, and a Parquet file cannot grow. Load a table instead.');
    flow.add({ type: 'target', from: flow.input(link).link, file: dataSetPath(link.in, flow) });
  }
  for (const link of outputs) readDataSet(link, flow);
}

function readDataSet(link: Link, flow: Flow): void {
  if (link.columns.length === 0) refuse('Its columns are not declared.');
  const file = dataSetPath(link.out, flow);
  const format = flow.context.files.once('format', formatName(file, link), {
    type: 'parquet',
    columns: typed(link.columns),
  });
  flow.give(link, { link: flow.add({ type: 'source', file, format }), columns: fieldsOf(link.columns) });
}
