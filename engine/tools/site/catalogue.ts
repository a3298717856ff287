import { dataflowsOf, mappingsOf } from '../../analysis/lineage';
import { traced } from '../../analysis/lineage/hops';
import { holderKey } from '../../analysis/lineage/spots';
import type { Holder, TargetMapping } from '../../analysis/lineage/types';
import { freeName } from '../../editor/changes';
import { check } from '../../project/compile';
import { KINDS, type Kind, type Namespace, type ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { withoutMain } from '../../project/tables';
import { nameKey } from '../../syntax/names';
import { textOfKey } from '../../syntax/yaml-tree';

/** What has a page. A template table has no object. */
export interface Entry {
  readonly name: string;
  readonly kind: Kind;
  readonly object?: ObjectFile;
  readonly description?: string;
  /** The name of its page, without the extension. */
  readonly slug: string;
  readonly uses: Set<Entry>;
  readonly users: Set<Entry>;
  /** A dataflow's own, or those that load a table. */
  readonly mappings: TargetMapping[];
  /** For a table: the dataflows that read it. */
  readonly readers: Set<Entry>;
}

/** All objects of a project, and how they belong together. */
export class Catalogue {
  readonly entries: Entry[] = [];
  readonly mappings: TargetMapping[] = [];
  readonly skipped: string[] = [];
  private readonly byFile = new Map<string, Entry>();
  private readonly tables = new Map<string, Entry>();
  private readonly slugs = new Set<string>();

  constructor(readonly project: Project) {
    const { sources } = project;
    for (const object of sources.index.byFile.values())
      this.byFile.set(object.file, this.add(object.name, object.kind, object));
    for (const entry of this.byFile.values())
      for (const file of entry.object ? check(sources, entry.object).uses : []) this.join(entry, this.byFile.get(file));
    for (const dataflow of dataflowsOf(project)) this.follow(dataflow, this.byFile.get(dataflow.file) as Entry);
    this.entries.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.name.localeCompare(b.name, 'en'));
  }

  tableOf(holder: Holder): Entry | undefined {
    return this.tables.get(holderKey(holder));
  }

  named(namespace: Namespace, name: string): Entry | undefined {
    return this.byFile.get(this.project.sources.find(namespace, name)?.file ?? '');
  }

  runnable(name: string): Entry | undefined {
    return this.named('runnable', name);
  }

  private follow(dataflow: ObjectFile, entry: Entry): void {
    const { hops } = traced(this.project, dataflow) ?? {};
    if (!hops) return void this.skipped.push(dataflow.name);
    const tableFor = (holder: Holder | undefined): Entry | undefined => {
      const table = holder?.kind === 'table' ? (this.tableOf(holder) ?? this.add(holder.holder, 'table')) : undefined;
      this.join(entry, table);
      return table;
    };
    for (const { from } of hops) tableFor(from)?.readers.add(entry);
    for (const mapping of mappingsOf(this.project, dataflow))
      for (const each of [this, entry, tableFor(mapping.target)]) each?.mappings.push(mapping);
  }

  private join(user: Entry, used: Entry | undefined): void {
    if (!used || used === user) return;
    user.uses.add(used);
    used.users.add(user);
  }

  private add(name: string, kind: Kind, object?: ObjectFile): Entry {
    const slug = freeName(
      `${kind}-${nameKey(name)
        .replace(/[^a-z\d_]+/g, '-')
        .slice(0, 80)}`,
      (each) => this.slugs.has(each),
    );
    const description = object && textOfKey(this.project.sources.tree(object.file).root, 'description')?.value;
    const entry: Entry = {
      name,
      kind,
      object,
      description,
      slug,
      uses: new Set(),
      users: new Set(),
      mappings: [],
      readers: new Set(),
    };
    this.slugs.add(slug);
    this.entries.push(entry);
    if (kind === 'table') this.tables.set(holderKey({ kind, holder: withoutMain(name) }), entry);
    return entry;
  }
}
