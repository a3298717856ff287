import type { Drafts } from '../editor/drafts';
import { keys, yamlOf, isMapping, type Yaml } from '../editor/yaml-text';
import type { ObjectFile } from '../project/object-files';
import { fileOf, makersByTable } from '../project/tables';
import { STEP_TYPES } from '../steps';
import { ignoreReports } from '../syntax/diagnostics';
import { findNamed } from '../syntax/names';
import { freeName, Refusal } from '../editor/changes';
import { parseYaml } from '../syntax/yaml';
import { JOB_STEP_LOOKS, type JobStepKind } from './draw-job';
import { END_ICONS, KIND_ICONS } from './icons';
import { nameFrom, stemOf, titleOf } from './names';
import { schemaAt } from './rewrite/paths';

/** Something that can be put into a diagram. */
export type Addition =
  | { readonly kind: 'step'; readonly type: string }
  | { readonly kind: 'end'; readonly type: keyof typeof END_ICONS }
  /** A job, workflow, dataflow or container. */
  | { readonly kind: 'object'; readonly name: string }
  | { readonly kind: 'template table'; readonly datastore: string }
  | StoredAddition;

/** The user says whether it is read or loaded. */
export type StoredAddition = { readonly role?: 'source' | 'target' } & (
  | { readonly kind: 'table'; readonly name: string }
  | { readonly kind: 'file'; readonly file?: string; readonly format?: string }
);

export interface PaletteItem {
  readonly group: string;
  readonly label: string;
  readonly icon: string;
  readonly help: string;
  readonly addition: Addition;
}

const FIRST_TYPES = ['source', 'query', 'target'];

export function paletteOf(drafts: Drafts, file: string): PaletteItem[] {
  const { sources } = drafts;
  const own = sources.objectIn(file);
  const objects = (group: string, all: readonly ObjectFile[], add: (name: string) => Addition): PaletteItem[] =>
    all
      .filter((object) => object.file !== file)
      .map(({ name, kind, file: help }) => ({ group, label: name, icon: KIND_ICONS[kind], help, addition: add(name) }));
  const step = (type: string, icon: string, help: string, group = 'Steps'): PaletteItem => {
    return { group, label: titleOf(type).replaceAll('_', ' '), icon, help, addition: { kind: 'step', type } };
  };
  if (own?.kind === 'job' || own?.kind === 'workflow') {
    const helpOf = (key: string): string => {
      const shape = schemaAt(drafts.schemaOf(file), drafts.root(file), ['steps', 0])?.shape;
      return (shape?.kind === 'record' && shape.fields[key]?.help) || '';
    };
    const runnables = (['dataflow', 'workflow', 'job'] as const).flatMap((kind) => {
      const all = sources.all('runnable').filter((each) => each.kind === kind);
      return objects(`${titleOf(kind)}s`, all, (name) => ({ kind: 'object', name }));
    });
    return [...Object.entries(JOB_STEP_LOOKS).map(([key, { icon }]) => step(key, icon, helpOf(key))), ...runnables];
  }
  const types = (group: string, areFirst: boolean): PaletteItem[] =>
    STEP_TYPES.filter(({ name }) => FIRST_TYPES.includes(name) === areFirst).map(({ name, icon, help }) =>
      step(name, icon, help, group),
    );
  const ends = (['input', 'output'] as const).map((type): PaletteItem => {
    return { ...step(type, END_ICONS[type], `An ${type} of this container.`), addition: { kind: 'end', type } };
  });
  const table = { group: 'Tables', icon: KIND_ICONS.table };
  return [
    ...(own?.kind === 'container' ? ends : []),
    ...types('Steps', true),
    ...sources.all('datastore').map(({ name: datastore }): PaletteItem => {
      const help = 'A template table: each run drops it, and makes it again with the columns that it is given.';
      const addition = { kind: 'template table', datastore } as const;
      return { ...table, label: `New table in ${datastore}`, icon: 'add', help, addition };
    }),
    ...objects('Tables', sources.all('table'), (name) => ({ kind: 'table', name })),
    ...templateTables(drafts).map(({ name }): PaletteItem => {
      return { ...table, label: name, help: 'A template table.', addition: { kind: 'table', name } };
    }),
    ...types('Transforms', false),
    ...objects('Formats', sources.all('format'), (format) => ({ kind: 'file', format })),
    ...objects('Containers', sources.all('container'), (name) => ({ kind: 'object', name })),
  ];
}

/** The tables that have no file, each with a file that recreates it. */
export function templateTables({ sources }: Drafts): { name: string; file: string }[] {
  return [...makersByTable(sources).values()].flatMap(([maker]) =>
    maker && !fileOf(maker.table, sources) ? [{ name: maker.table, file: maker.dataflow.file }] : [],
  );
}

/** The step of a dataflow that an addition stands for, and a name for it. */
export function flowStepFor(drafts: Drafts, file: string, addition: Addition): [string, ReadonlyMap<string, Yaml>] {
  switch (addition.kind) {
    case 'step': {
      const type = findNamed(STEP_TYPES, addition.type);
      return [titleOf(addition.type), new Map([['type', addition.type], ...parsed(type?.starter ?? '')])];
    }
    case 'table':
      return [nameFrom(addition.name.replace(/.*\./, '')), keys({ type: addition.role, table: addition.name })];
    case 'file': {
      const { role, file: path, format } = addition;
      return [nameFrom(path === undefined ? (format ?? '') : stemOf(path)), keys({ type: role, file: path, format })];
    }
    case 'template table': {
      const { sources } = drafts;
      const stem = nameFrom(sources.objectIn(file)?.name.replace(/^load_/i, '') ?? '').toLowerCase();
      const isTaken = (name: string): unknown => fileOf(name, sources) ?? findNamed(templateTables(drafts), name);
      const table = freeName(`${addition.datastore}.${stem}`, isTaken);
      return ['Target', keys({ type: 'target', table, mode: 'recreate' })];
    }
    default:
      if (addition.kind !== 'object' || !drafts.sources.find('container', addition.name))
        throw new Refusal('A dataflow takes steps, tables, files and containers. That belongs in a job or a workflow.');
      return [nameFrom(addition.name), keys({ type: 'container', use: addition.name })];
  }
}

export function jobStepFor({ sources }: Drafts, addition: Addition): Yaml {
  if (addition.kind === 'object' && sources.find('runnable', addition.name)) return keys({ run: addition.name });
  if (addition.kind === 'step' && Object.hasOwn(JOB_STEP_LOOKS, addition.type))
    return parsed(JOB_STEP_LOOKS[addition.type as JobStepKind].starter);
  throw new Refusal('A job takes steps, dataflows, workflows and other jobs. That belongs in a dataflow.');
}

function parsed(text: string): ReadonlyMap<string, Yaml> {
  const value = yamlOf(parseYaml(text, ignoreReports).root);
  return isMapping(value) ? value : new Map();
}
