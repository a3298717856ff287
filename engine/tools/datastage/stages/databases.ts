import { VARCHAR } from '../../../algebra/types';
import { keys } from '../../../editor/yaml-text';
import { findNamed, nameKey, namesOf } from '../../../syntax/names';
import { isReference, type Link, type Stage } from '../design';
import { said } from '../dsx';
import { column, constant, converted } from '../expressions/terms';
import { refuse } from '../findings';
import { fieldsOf, selectionOf, type Field, type Flow, type Rows, type Step } from '../flow';
import { environmentName } from '../parameters';
import { LOCAL, safeName, typed, type ProjectFiles } from '../project-files';
import { connectorSettings, property } from '../properties';
import { withoutSecrets } from '../secrets';

type Settings = ReadonlyMap<string, string>;

const NATIVE =
  /^jdbc:(?:ibm:)?(postgresql|mysql|mariadb|sqlserver):\/\/([^:/;]+)(?::(\d+))?(?:\/([^?;]+)|.*?;database(?:name)?=([^;]+))/i;
const NATIVE_TYPES: Readonly<Record<string, string>> = {
  postgresql: 'postgres',
  mysql: 'mysql',
  mariadb: 'mysql',
  sqlserver: 'sqlserver',
};
const MODES: Readonly<Record<string, string>> = {
  '0': 'insert',
  '1': 'update',
  '2': 'delete',
  '3': 'upsert',
  '4': 'upsert',
  '5': 'upsert',
  '6': 'insert',
  '9': 'new',
};
const TABLE_ACTIONS: Readonly<Record<string, string>> = { '2': 'recreate', '3': 'replace' };

/** With a DuckDB file in the local configuration. `place` names that, so that all ways to one database share it. */
export function datastoreAt(files: ProjectFiles, place: string, settings: Step, password?: string): string {
  const local = keys({ type: 'duckdb', path: `${safeName(place).toLowerCase()}.duckdb` });
  return files.once('datastore', place, settings, (name) => ({
    password: settings.user && keys({ env: environmentName(password ?? `${name}_password`) }),
    configurations: keys({ [LOCAL]: local }),
  }));
}

function datastoreOf(settings: Settings, stage: Stage, flow: Flow): string {
  const { parameters, files } = flow.context;
  const written = withoutSecrets(
    ['Server', 'DataSource', 'Database', 'URL', 'Instance'].map((key) => settings.get(key)).find(Boolean) ??
      stage.type.replace(/Connector.*/, ''),
  );
  const [user, password] = [settings.get('Username'), settings.get('Password')?.slice(1, -1)];
  const [, product, host, port, path, named] = NATIVE.exec(written) ?? [];
  const reached = product
    ? {
        type: NATIVE_TYPES[product.toLowerCase()],
        host: parameters.forProject(host ?? ''),
        port,
        database: parameters.forProject(path ?? named ?? ''),
      }
    : { type: 'odbc', connection: `DSN=${parameters.forProject(written)}` };
  const place = parameters.withDefaults([path ?? named ?? written, user].filter(Boolean).join('_'));
  return datastoreAt(files, place, { ...reached, user: user && parameters.forProject(user) }, password);
}

/** As a project's files name it. */
export function tableOf(stage: Stage, link: Link, flow: Flow): string {
  const settings = connectorSettings(link.from === stage ? link.out : link.in, stage.block);
  const written = settings.get('TableName') ?? refuse('It names no table.');
  const name = flow.context.parameters.withDefaults(written).replaceAll('"', '');
  if (written.includes('#'))
    flow.check(`The table ${written} is fixed as ${name}. A datastore's 'schemas' can give it another schema.`);
  if (!/^[\p{L}\d_$]{1,100}(\.[\p{L}\d_$]{1,100})?$/u.test(name))
    refuse(`The table ${name} has a name that no file can have.`);
  return `${datastoreOf(settings, stage, flow)}.${name}`;
}

export function connector(stage: Stage, flow: Flow): void {
  const { inputs, outputs, block } = stage;
  const isTarget = inputs.length > 0;
  if (isTarget && (inputs.length > 1 ? outputs.length > 0 : outputs.length > 1))
    refuse('It has several inputs and a reject link.');
  for (const link of isTarget ? inputs : outputs) {
    const settings = connectorSettings(isTarget ? link.in : link.out, block);
    const datastore = datastoreOf(settings, stage, flow);
    for (const [key, value] of settings)
      if (key.startsWith('ReadFromFile') && value === '1') refuse('Its SQL is in a file, which the export lacks.');
    if (isTarget) load(stage, link, settings, flow);
    else read(stage, link, settings, datastore, flow);
    for (const when of settings.get('BeforeAfter') === '1' ? (['Before', 'After'] as const) : []) {
      for (const sql of [`${when}SQL`, `${when}SQLNode`].flatMap((key) => settings.get(key) ?? []))
        flow.scripts[when === 'Before' ? 'before' : 'after'].push(
          `sql(${constant(datastore).text}, ${sqlText(sql, flow)});`,
        );
    }
  }
}

/** Its lines stay lines. */
function sqlText(sql: string, flow: Flow): string {
  return `'${flow.context.parameters.filled(sql).replace(/\r\n?/g, '\n').replace(/['\\]/g, '$&$&')}'`;
}

function read(stage: Stage, link: Link, settings: Settings, datastore: string, flow: Flow): void {
  if (link.columns.length === 0) refuse('Its columns are not declared.');
  if (settings.get('LimitRows') === '1') refuse('It limits its rows. Write that as a query.');
  const sql = settings.get('GenerateSQL') === '1' ? undefined : settings.get('SelectStatement');
  if (/sparse/i.test(property(link.out, 'lookup\\type')) || /ORCHESTRATE\./i.test(sql ?? ''))
    refuse('It is a sparse lookup, which asks the database for each row. Read the table, and look up in that.');
  if (sql !== undefined) {
    const text = flow.context.parameters.filled(sql).replace(/\r\n?/g, '\n').replace(/;\s*$/, '');
    const words = new Set(nameKey(text).split(/[^\p{L}\d_$]+/u));
    const lacking = /(select|,|\.)\s*\*/i.test(text)
      ? []
      : link.columns.filter(({ name }) => !words.has(nameKey(name)));
    if (lacking.length > 0)
      flow.check(
        `Its SQL does not name ${namesOf(lacking).join(', ')}. Columns are found by their names here, not by their places.`,
      );
    // A reference link often declares a whole table, of which its SQL takes what the lookup needs.
    const columns = isReference(link) ? link.columns.filter((each) => !lacking.includes(each)) : link.columns;
    return flow.give(link, {
      link: flow.add({ type: 'source', datastore, sql: text, columns: typed(columns) }),
      columns: fieldsOf(columns),
    });
  }
  if (settings.has('WhereClause') || settings.has('OtherClause'))
    refuse('It adds a clause to its generated SQL. Write that as a query.');
  readTable(tableOf(stage, link, flow), link, flow);
}

/** Another job may know more of the table's columns, so these are picked. */
function readTable(name: string, link: Link, flow: Flow): void {
  const { name: table, columns } = flow.context.files.table(name, link.columns, {});
  const from = flow.add({ type: 'source', table });
  const picked = link.columns.map((each, at) => ({
    name: each.name,
    ...converted(column(columns[at] ?? each), each.type),
  }));
  flow.give(link, {
    link: flow.addFor(link.name, { type: 'query', from, ...selectionOf(picked) }),
    columns: fieldsOf(picked),
  });
}

function load(stage: Stage, link: Link, settings: Settings, flow: Flow): void {
  const [written, rows] = [settings.get('WriteMode') ?? '0', flow.input(link)];
  const how = MODES[written] ?? refuse('It writes with SQL of its own.');
  if (rows.changesBy)
    return void flow.add({
      type: 'target',
      from: rows.link,
      table: flow.context.files.table(tableOf(stage, link, flow), rows.columns, { isLoaded: true }).name,
      keys: rows.changesBy,
    });
  if (settings.get('GenerateSQL') === '0' && written !== '6') refuse('It writes with SQL of its own.');
  const { name: table, columns } = flow.context.files.table(tableOf(stage, link, flow), asDeclared(rows, link), {
    isLoaded: true,
  });
  const key = namesOf(link.columns.filter(({ isKey }) => isKey));
  const mode = TABLE_ACTIONS[settings.get('TableAction') ?? ''];
  let from = fitted(rows, columns, flow);
  if (mode === 'recreate') flow.check(`${table} is dropped and made again as its file declares it.`);
  if (written === '5')
    flow.check('Delete then insert is now an upsert, which keeps the stored values of other columns.');
  if (mode !== undefined && (how === 'update' || how === 'delete'))
    refuse(`It empties its table, and then has nothing to ${how}.`);
  if (how === 'new' && key.length === 0)
    flow.check('It inserted only rows that broke no unique constraint, and has no key. Such a row is now an error.');
  else if (how !== 'insert' && key.length === 0) refuse('It finds stored rows, and has no key column.');
  const isKeyed = how !== 'insert' && mode === undefined && key.length > 0;
  if (key.length > 0 && (how === 'new' || (how === 'upsert' && !isKeyed)))
    from = flow.addFor('Once', {
      type: 'remove_duplicates',
      from,
      keys: key,
      keep: how === 'new' ? undefined : 'last',
    });
  if (isKeyed && how === 'new') {
    const stored = flow.addFor('Stored', { type: 'source', table });
    const [given, theirs] = ['Given', stored].map((step) =>
      key.map((name) => column(findNamed(columns, name) as Field, step).text),
    );
    const on = theirs?.map((each, at) => `${each} = ${given?.[at]}`).join(' and ');
    from = flow.addFor('New', {
      type: 'query',
      from,
      as: 'Given',
      join: [keys({ left: stored, on })],
      where: `${theirs?.[0]} is null`,
    });
  } else if (isKeyed && how !== 'upsert')
    from = flow.addFor(`To_${how}`, { type: 'map_operation', from, map: keys({ normal: how }) });
  const [rejected] = stage.outputs;
  const name = flow.add({
    type: 'target',
    from,
    table,
    mode: isKeyed && how === 'upsert' ? how : mode,
    keys: isKeyed && how !== 'new' ? key : undefined,
    on_error: rejected && 'reject',
  });
  if (rejected)
    flow.passOn(link, [rejected], {
      link: `${name}.rejects`,
      columns: [...columns, { name: 'error', type: VARCHAR, isNullable: false }],
    });
}

function asDeclared({ columns }: Rows, link: Link): Field[] {
  return columns.map((each) => ({ ...each, type: findNamed(link.columns, each.name)?.type ?? each.type }));
}

/** In the types that the table's file has. */
function fitted(rows: Rows, columns: readonly Field[], flow: Flow): string {
  const { add } = selectionOf(
    rows.columns.map((each, at) => ({ name: each.name, ...converted(column(each), columns[at]?.type ?? each.type) })),
    rows.columns,
  );
  return add ? flow.addFor('Typed', { type: 'query', from: rows.link, add }) : rows.link;
}

/** A hashed file becomes a table, in which the last row of a key wins. */
export function hashedFile({ inputs, outputs }: Stage, flow: Flow): void {
  const { files, parameters } = flow.context;
  const datastore = files.once('datastore', 'Hashed_Files', { type: 'duckdb', path: 'hashed_files.duckdb' });
  const nameOf = (pin: Link['in']): string =>
    `${datastore}.${safeName(parameters.withDefaults(said(pin, 'FileName') || refuse('It names no file.')))}`;
  for (const link of outputs) readTable(nameOf(link.out), link, flow);
  for (const link of inputs) {
    const [rows, key] = [flow.input(link), namesOf(link.columns.filter(({ isKey }) => isKey))];
    if (key.length === 0) refuse('It has no key column.');
    const { name: table, columns } = files.table(nameOf(link.in), asDeclared(rows, link), {
      isLoaded: true,
      keys: key,
    });
    const from = flow.addFor('Last', {
      type: 'remove_duplicates',
      from: fitted(rows, columns, flow),
      keys: key,
      keep: 'last',
    });
    flow.add({ type: 'target', from, table, mode: said(link.in, 'ClearFile') === '1' ? 'replace' : 'upsert' });
  }
}
