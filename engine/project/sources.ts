import type { VariableOptions } from '../expressions/declarations';
import { reportInto, type Diagnostic, type Report } from '../syntax/diagnostics';
import { nameKey } from '../syntax/names';
import { salvaged } from '../syntax/salvage';
import type { Named, Schema } from '../syntax/schema';
import { parseYaml, type ParsedYaml } from '../syntax/yaml';
import type { YamlNode } from '../syntax/yaml-tree';
import { READERS, type Definitions } from './definitions';
import { SETTINGS, type Settings } from './definitions/settings';
import { Memo, sameJson } from './memo';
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

  /** With an `original`, these are the editor's drafts of its files. They are read as far as they can be. */
  constructor(private readonly original?: Sources) {}

  /** Adds or changes a file, or removes it if there is no text. */
  set(file: string, text: string | undefined): void {
    this.memo.set('text', file, text?.replace(/^\uFEFF/, ''));
    if (this.paths.has(file) === (text !== undefined)) return;
    if (text === undefined) this.paths.delete(file);
    else this.paths.add(file);
    this.memo.set('paths', '', {});
  }

  get files(): readonly string[] {
    return this.memo.get('files', '', () => {
      this.memo.input('paths', '');
      return [...this.paths].sort();
    });
  }

  has(file: string): boolean {
    return this.memo.input('text', file) !== undefined;
  }

  text(file: string): string {
    return (this.memo.input('text', file) as string | undefined) ?? '';
  }

  get index(): ObjectIndex {
    return this.memo.get('index', '', () => indexObjects(this.files));
  }

  /** It is remembered by itself, so that a new file leaves alone all that does not name it. */
  find(namespace: Namespace, name: string): ObjectFile | undefined {
    const key = nameKey(name);
    return this.memo.get(namespace, key, () => this.index.byName[namespace].get(key), sameJson);
  }

  all(namespace: Namespace): readonly ObjectFile[] {
    return this.memo.get('all', namespace, () => [...this.index.byName[namespace].values()], sameJson);
  }

  objectIn(file: string): ObjectFile | undefined {
    return this.memo.get('object', file, () => this.index.byFile.get(file), sameJson);
  }

  tree(file: string): ParsedYaml & Pick<Read<never>, 'diagnostics'> {
    return this.memo.get('tree', file, () => {
      const text = this.text(file);
      if (this.original?.text(file) === text) return this.original.tree(file);
      const diagnostics: Diagnostic[] = [];
      return { ...parseYaml(text, reportInto(diagnostics, file)), diagnostics };
    });
  }

  /** What the schema is to read of a node. */
  readable(node: YamlNode, schema: Schema<unknown>): YamlNode {
    return (this.original && salvaged(node, schema)) ?? node;
  }

  get settings(): Read<Settings> {
    return this.read(PROJECT_FILE, SETTINGS, (root, report) => SETTINGS.read(root, report));
  }

  definition<K extends Kind>(kind: K, object: ObjectFile): Read<Definitions[K]> {
    return this.read(object.file, READERS[kind].schema, (root, report) => READERS[kind].read(root, object, report));
  }

  /** Those of a dataflow or a container. */
  steps(object: ObjectFile): readonly Named<YamlNode>[] {
    const { kind } = object;
    return (kind === 'dataflow' || kind === 'container' ? this.definition(kind, object).value?.steps : undefined) ?? [];
  }

  declarations(object: ObjectFile): Declarations | undefined {
    const { value } = this.definition(object.kind, object);
    if (!value || !('parameters' in value || 'variables' in value)) return undefined;
    return {
      parameters: 'parameters' in value ? value.parameters : [],
      variables: 'variables' in value ? value.variables : [],
    };
  }

  private read<T>(
    file: string,
    schema: Schema<unknown>,
    read: (root: YamlNode, report: Report) => T | undefined,
  ): Read<T> {
    return this.memo.get('read', file, () => {
      const { root, wellFormed, diagnostics: ofYaml } = this.tree(file);
      const strict = this.original?.text(file) === this.text(file) ? this.original.read(file, schema, read) : undefined;
      if (strict?.diagnostics.length === 0) return strict;
      const diagnostics = [...ofYaml];
      const isRead = wellFormed || this.original !== undefined;
      return {
        value: isRead ? read(this.readable(root, schema), reportInto(diagnostics, file)) : undefined,
        root,
        diagnostics,
      };
    });
  }
}
