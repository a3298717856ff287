import type { VariableOptions } from '../expressions/declarations';
import { reportInto, type Diagnostic, type Report } from '../syntax/diagnostics';
import { nameKey } from '../syntax/names';
import { record, type Named } from '../syntax/schema';
import { parseYaml } from '../syntax/yaml';
import type { YamlNode } from '../syntax/yaml-tree';
import { READERS, type Definitions } from './definitions';
import { settingsKeys, type Settings } from './definitions/settings';
import { Memo } from './memo';
import {
  indexObjects,
  PROJECT_FILE,
  type Kind,
  type Namespace,
  type ObjectFile,
  type ObjectIndex,
} from './object-files';

export interface Read<T> {
  /** Left out where the file is too faulty to rely on. Whatever names it is then not checked against it. */
  readonly value?: T;
  readonly root: YamlNode;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Declarations {
  readonly parameters: readonly Named<VariableOptions>[];
  readonly variables: readonly Named<VariableOptions>[];
}

/** A project's texts, and what each says by itself. It is handed the texts, and never touches the disk. */
export class Sources {
  readonly memo = new Memo();
  private readonly paths = new Set<string>();

  /** Adds or changes a file, or removes it if there is no text. */
  set(file: string, text: string | undefined): void {
    this.memo.set(`text ${file}`, text?.replace(/^\uFEFF/, ''));
    if (this.paths.has(file) === (text !== undefined)) return;
    if (text === undefined) this.paths.delete(file);
    else this.paths.add(file);
    this.memo.set('paths', {});
  }

  get files(): string[] {
    this.memo.input('paths');
    return [...this.paths].sort();
  }

  text(file: string): string {
    return (this.memo.input(`text ${file}`) as string | undefined) ?? '';
  }

  get index(): ObjectIndex {
    return this.memo.get('index', () => indexObjects(this.files));
  }

  find(namespace: Namespace, name: string): ObjectFile | undefined {
    return this.index.byName[namespace].get(nameKey(name));
  }

  all(namespace: Namespace): ObjectFile[] {
    return [...this.index.byName[namespace].values()];
  }

  get settings(): Read<Settings> {
    return this.read(PROJECT_FILE, (root, report) => record(settingsKeys).read(root, report));
  }

  definition<K extends Kind>(kind: K, object: ObjectFile): Read<Definitions[K]> {
    return this.read(object.file, (root, report) => READERS[kind].read(root, object, report));
  }

  declarations(object: ObjectFile): Declarations | undefined {
    const { value } = this.definition(object.kind, object);
    if (!value || !('steps' in value || 'script' in value)) return undefined;
    return {
      parameters: 'parameters' in value ? value.parameters : [],
      variables: 'variables' in value ? value.variables : [],
    };
  }

  private read<T>(file: string, read: (root: YamlNode, report: Report) => T | undefined): Read<T> {
    return this.memo.get(`read ${file}`, () => {
      const diagnostics: Diagnostic[] = [];
      const report = reportInto(diagnostics, file);
      const { root, wellFormed } = parseYaml(this.text(file), report);
      return { value: wellFormed ? read(root, report) : undefined, root, diagnostics };
    });
  }
}
