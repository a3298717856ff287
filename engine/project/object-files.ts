import { reportInto, type Diagnostic } from '../syntax/diagnostics';
import { nameKey, nearest } from '../syntax/names';

export const PROJECT_FILE = 'rowline.yaml';
export const KINDS = [
  'job',
  'workflow',
  'dataflow',
  'container',
  'function',
  'datastore',
  'table',
  'format',
  'service',
  'test',
  'rule',
  'scorecard',
  'cleansing',
  'glossary',
  'vault',
] as const;
export type Kind = (typeof KINDS)[number];
/** Jobs, workflows and dataflows share their names. */
export type Namespace = 'runnable' | Exclude<Kind, 'job' | 'workflow' | 'dataflow'>;

export interface ObjectFile {
  readonly name: string;
  readonly kind: Kind;
  readonly file: string;
}

export interface ObjectIndex {
  readonly byName: Readonly<Record<Namespace, ReadonlyMap<string, ObjectFile>>>;
  readonly byFile: ReadonlyMap<string, ObjectFile>;
  readonly diagnostics: readonly Diagnostic[];
}

export const START = { start: 0, end: 0 };

/** Whether a file of this name matters to a project. */
export function isProjectFile(path: string): boolean {
  return /(^|\/)rowline\.yaml$|[^/]\.[a-z]+\.ya?ml$/i.test(path);
}

export function namespaceOf(kind: Kind): Namespace {
  return kind === 'job' || kind === 'workflow' || kind === 'dataflow' ? 'runnable' : kind;
}

export function nounOf(namespace: Namespace): string {
  return namespace === 'runnable' ? 'job, workflow or dataflow' : namespace;
}

/** What a file is probably to be called whose kind or extension is misspelt. */
export function meantFileName(file: string): string | undefined {
  const [, name, written = ''] = /^(.+)\.([a-z]+)\.ya?ml$/i.exec(file) ?? [];
  const kind =
    KINDS.find((each) => each === nameKey(written)) ?? (written.length > 4 ? nearest(written, KINDS) : undefined);
  return kind && `${name}.${kind}.yaml`;
}

/** The objects that these files are. It needs their names only. */
export function indexObjects(files: readonly string[]): ObjectIndex {
  const names = (): Map<string, ObjectFile> => new Map();
  const byName = Object.fromEntries(KINDS.map((kind) => [namespaceOf(kind), names()])) as Record<
    Namespace,
    Map<string, ObjectFile>
  >;
  const byFile = names();
  const diagnostics: Diagnostic[] = [];
  for (const file of [...files].sort()) {
    const report = reportInto(diagnostics, file);
    const [, name, written = '', extension = ''] = /([^/]+)\.([a-z]+)\.(ya?ml)$/i.exec(file) ?? [];
    if (name === undefined) continue;
    const kind = KINDS.find((each) => each === nameKey(written));
    if (!kind || nameKey(extension) !== 'yaml') {
      const meant = meantFileName(file)?.replace(/.*\//, '');
      if (meant) report('file-name', START, `This file is not read. Did you mean '${meant}'?`);
    } else if (kind === 'table' && !/^[^.]+(\.[^.]+){1,2}$/.test(name)) {
      report(
        'file-name',
        START,
        "This file is not read. A table's file is 'Datastore.name.table.yaml', or 'Datastore.schema.name.table.yaml'.",
      );
    } else {
      const object = { name, kind, file };
      const earlier = byName[namespaceOf(kind)].get(nameKey(name));
      if (earlier) {
        report('duplicate-name', START, `'${name}' is also the name of ${earlier.file}. Rename one of them.`);
        reportInto(diagnostics, earlier.file)(
          'duplicate-name',
          START,
          `'${name}' is also the name of ${file}. Rename one of them.`,
        );
      } else byName[namespaceOf(kind)].set(nameKey(name), object);
      byFile.set(file, object);
    }
  }
  return { byName, byFile, diagnostics };
}
