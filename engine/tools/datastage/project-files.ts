import { DOUBLE, hasDate, isInteger, isNumber, MAX_PRECISION, typeName, type Type } from '../../algebra/types';
import { keys, mappingLines, type Yaml } from '../../editor/yaml-text';
import { PROJECT_VERSION } from '../../project/definitions/settings';
import { namespaceOf, PROJECT_FILE, type Kind } from '../../project/object-files';
import { nameKey } from '../../syntax/names';
import { HELPERS, type HelperName } from './expressions/helpers';

export const LOCAL = 'local';
const LONGEST_NAME = 80;

/** A name that is one word, and that every system takes for that of a file. */
export function safeName(written: string): string {
  const word = written
    .replace(/[^\p{L}\p{N}_]+/gu, '_')
    .replace(/^_+|_+$/g, '')
    .slice(0, LONGEST_NAME);
  return /^\p{L}/u.test(word) && !/^(con|prn|aux|nul|com\d|lpt\d|node_modules)$/i.test(word) ? word : `X_${word}`;
}

/** Hands out names that differ. */
export class Names {
  private readonly uses = new Map<string, number>();

  free(wanted: string): string {
    const stem = safeName(wanted);
    let [name, count] = [stem, this.uses.get(nameKey(stem)) ?? 0];
    while (this.uses.has(nameKey(name))) name = `${stem}_${++count + 1}`;
    this.uses.set(nameKey(name), 0).set(nameKey(stem), count);
    return name;
  }

  release(name: string): void {
    this.uses.delete(nameKey(name));
  }
}

interface TableDraft {
  readonly name: string;
  readonly columns: Map<string, { readonly name: string; readonly type: Type }>;
  isLoaded: boolean;
  keys?: readonly string[];
}

/** The files that an import is making, with what its jobs share. */
export class ProjectFiles {
  private readonly texts = new Map<string, string>();
  private readonly names = new Map<string, Names>();
  private readonly shared = new Map<string, string>();
  private readonly tables = new Map<string, TableDraft>();
  private readonly substitutions = new Map<string, { readonly value: string; readonly local?: string }>();
  smtp?: Yaml;

  freeName(kind: Kind | '$$', wanted: string): string {
    const space = kind === '$$' ? kind : namespaceOf(kind);
    const names = this.names.get(space) ?? new Names();
    this.names.set(space, names);
    return names.free(wanted);
  }

  /** Gives its file. `folder` has safe names only. */
  add(folder: string, name: string, kind: Kind, content: ReadonlyMap<string, Yaml>): string {
    const file = `${folder}/${name}.${kind}.yaml`;
    this.texts.set(file, `${mappingLines(content, 1).join('\n')}\n`);
    return file;
  }

  /** Gives the name of the format or datastore with this content, which is made once. */
  once(
    kind: 'format' | 'datastore',
    wanted: string,
    content: Readonly<Record<string, Yaml | undefined>>,
    more?: (name: string) => typeof content,
  ): string {
    return this.remembered([kind, ...mappingLines(keys(content), 0)], () => {
      const name = this.freeName(kind, wanted);
      this.add(`${kind}s`, name, kind, keys({ ...content, ...more?.(name) }));
      return name;
    });
  }

  /** Gives its name, with the `$$`. */
  substitution(wanted: string, value: string, local?: string): string {
    return this.remembered(['$$', wanted, value], () => {
      const name = `$$${this.freeName('$$', wanted)}`;
      this.substitutions.set(name, { value, local });
      return name;
    });
  }

  /** A table has the columns of all that use it, in types that hold all their values, or else the first's. Gives those of this use. */
  table<T extends { readonly name: string; readonly type: Type }>(
    name: string,
    columns: readonly T[],
    use: Partial<Pick<TableDraft, 'isLoaded' | 'keys'>>,
  ): { name: string; columns: T[] } {
    const table: TableDraft = this.tables.get(nameKey(name)) ?? { name, columns: new Map(), isLoaded: false };
    this.tables.set(nameKey(name), Object.assign(table, use));
    const own = columns.map((column) => {
      const { type = column.type } = table.columns.get(nameKey(column.name)) ?? {};
      const both = holdingBoth(type, column.type);
      table.columns.set(nameKey(column.name), { name: column.name, type: both ?? type });
      return both ? column : { ...column, type };
    });
    return { name: table.name, columns: own };
  }

  helper(name: HelperName): Type {
    const { text, returns } = HELPERS[name];
    this.texts.set(
      `functions/${name}.function.yaml`,
      text.replace(/^(variables|script):/m, `returns: ${typeName(returns)}\n$&`),
    );
    for (const other of Object.keys(HELPERS) as HelperName[]) if (text.includes(`${other}(`)) this.helper(other);
    return returns;
  }

  finished(): Map<string, string> {
    for (const { name, columns, isLoaded, keys: key } of this.tables.values())
      this.add(
        'tables',
        name,
        'table',
        keys({
          create: isLoaded ? 'true' : undefined,
          keys: key?.length ? key : undefined,
          columns: typed([...columns.values()]),
        }),
      );
    const valued = (valueOf: (each: { value: string; local?: string }) => string | undefined): Yaml | undefined => {
      const all = [...this.substitutions].flatMap(([name, each]) =>
        valueOf(each) === undefined ? [] : [[name, valueOf(each) ?? ''] as const],
      );
      return all.length > 0 ? new Map(all) : undefined;
    };
    const local = keys({
      description: 'For trying the jobs: files are in data, and databases are DuckDB files.',
      parameters: valued(({ local: own }) => own),
    });
    const settings = keys({
      version: String(PROJECT_VERSION),
      parameters: valued(({ value }) => value),
      smtp: this.smtp,
      configurations: keys({ [LOCAL]: local }),
    });
    return new Map([[PROJECT_FILE, `${mappingLines(settings, 3).join('\n')}\n`], ...this.texts]);
  }

  private remembered(parts: readonly string[], make: () => string): string {
    const key = JSON.stringify(parts);
    const name = this.shared.get(key) ?? make();
    this.shared.set(key, name);
    return name;
  }
}

function holdingBoth(a: Type, b: Type): Type | undefined {
  if (a.kind === 'varchar' && b.kind === 'varchar') return (a.length ?? Infinity) > (b.length ?? Infinity) ? a : b;
  if (hasDate(a) && hasDate(b)) return a.kind === 'datetime' ? a : b;
  if (isInteger(a) && isInteger(b)) return a.kind === 'bigint' ? a : b;
  if (!isNumber(a) || !isNumber(b)) return undefined;
  if (a.kind === 'double' || b.kind === 'double') return DOUBLE;
  const parts = [a, b].map((type) =>
    type.kind === 'decimal' ? type : { precision: type.kind === 'int' ? 10 : 19, scale: 0 },
  );
  const scale = Math.max(...parts.map((each) => each.scale));
  const whole = Math.max(...parts.map((each) => each.precision - each.scale));
  return { kind: 'decimal', precision: Math.min(whole + scale, MAX_PRECISION), scale };
}

export function typed(columns: readonly { readonly name: string; readonly type: Type }[]): Map<string, Yaml> {
  return new Map(columns.map(({ name, type }) => [name, typeName(type)]));
}
