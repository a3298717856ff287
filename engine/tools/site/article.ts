import { withMembers } from '../../algebra/nested';
import { typeName } from '../../algebra/types';
import { spotText } from '../../analysis/lineage/spots';
import type { Spot, TargetMapping } from '../../analysis/lineage/types';
import { diagramOf } from '../../designer/draw';
import type { Drafts } from '../../editor/drafts';
import { termsOfColumn } from '../../project/glossaries';
import type { ObjectFile } from '../../project/object-files';
import { withoutLogins } from '../../project/secrets';
import { entriesIn, textOfKey, valueOfKey, type YamlNode } from '../../syntax/yaml-tree';
import type { Catalogue, Entry } from './catalogue';
import { html, lines, section, table, type Content, type Html } from './html';
import { qualityParts, termLinks } from './quality';

/** All that is said of one object. */
export class Article {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly drafts: Drafts,
  ) {}

  of(entry: Entry): Html {
    const { name, kind, object, description, slug, uses, users, readers, mappings } = entry;
    const loaders = new Set(
      mappings.flatMap(({ dataflow }) => (kind === 'table' ? (this.catalogue.runnable(dataflow) ?? []) : [])),
    );
    const others = [...users].filter((each) => !loaders.has(each) && !readers.has(each));
    return html`<article id="${slug}">
      <h2>${name} <small>${object ? kind : 'template table'}</small></h2>
      ${description && html`<p class="description">${description}</p>`}
      ${object ? this.parts(object) : html`<p>It has the columns that its target gives it.</p>`}
      ${section(kind === 'table' ? 'Loaded from' : 'Source-to-target mappings', this.mappings(mappings, kind === 'table'))}
      ${section('Loaded by', this.links(loaders))}${section('Read by', this.links(readers))}
      ${section('Uses', this.links(uses))}${section(kind === 'table' ? 'Also named by' : 'Used by', this.links(others))}
      ${object && html`<p class="file">${object.file}</p>`}
    </article>`;
  }

  link(entry: Entry | undefined, text = entry?.name): Content {
    return entry ? html`<a href="${entry.slug}.html">${text}</a>` : text;
  }

  private parts(object: ObjectFile): Content {
    const { sources } = this.catalogue.project;
    const [{ root }, { kind, file }] = [sources.tree(object.file), object];
    const diagram = /^(job|workflow|dataflow|container|vault)$/.test(kind) ? diagramOf(this.drafts, file) : undefined;
    const script = kind === 'function' ? textOfKey(root, 'script')?.value : undefined;
    const steps = sources.steps(object).map(({ name, value }) => [name, ...texts(value, 'type', 'description')]);
    // A datastore's other settings are no one's business.
    const type = kind === 'datastore' || kind === 'format' ? textOfKey(root, 'type')?.value : undefined;
    return [
      type && html`<p>Type: ${type}</p>`,
      diagram && html`<figure data-diagram="${JSON.stringify(diagram, published)}"></figure>`,
      section('Parameters', this.variables(object, 'parameters')),
      section('Variables', this.variables(object, 'variables')),
      section(
        'Schedules',
        table(
          ['Schedule', 'Cron', 'Time zone', 'File', 'Configuration'],
          named(root, 'schedules', 'cron', 'time_zone', 'file', 'configuration'),
        ),
      ),
      section('Steps', steps.some(([, , said]) => said) && table(['Step', 'Type', 'Description'], steps)),
      section('Script', script && html`<pre>${script}</pre>`),
      section('Columns', this.columns(object, root)),
      qualityParts(object, this.catalogue, this),
    ];
  }

  private variables(object: ObjectFile, key: 'parameters' | 'variables'): Content {
    const declared = this.catalogue.project.sources.declarations(object)?.[key] ?? [];
    return table(
      ['Name', 'Type', 'Description'],
      declared.map(({ name, value }) => [
        name,
        typeName(value.type),
        descriptionOf(this.drafts.root(object.file), key, name),
      ]),
    );
  }

  private columns(object: ObjectFile, root: YamlNode): Content {
    const { kind } = object;
    const columns =
      kind === 'table' || kind === 'format'
        ? this.catalogue.project.sources.definition(kind, object).value?.columns
        : undefined;
    const { sources } = this.catalogue.project;
    const hasTerms = sources.all('glossary').length > 0;
    const termsOf = (name: string): Content =>
      termLinks(termsOfColumn(sources, kind === 'table' ? kind : 'format', object.name, name), this.catalogue, this);
    const rows = withMembers(columns ?? []).map(({ name, header, type, nullable, isKey }) => [
      kind === 'table' ? lineageLink({ kind, holder: object.name, column: name }, name) : name,
      typeName(type),
      isKey ? 'key' : !nullable && 'required',
      descriptionOf(root, 'columns', name),
      ...(hasTerms ? [termsOf(header ?? name)] : []),
    ]);
    return table(['Column', 'Type', '', 'Description', ...(hasTerms ? ['Terms'] : [])], rows);
  }

  private mappings(mappings: readonly TargetMapping[], isOfTable: boolean): Content {
    const { catalogue } = this;
    const rows = mappings.map(({ target, sources, rules, dataflow }) => [
      isOfTable ? this.link(catalogue.runnable(dataflow)) : this.link(catalogue.tableOf(target), target.holder),
      lineageLink(target, target.column),
      lines(sources.map((spot) => this.link(catalogue.tableOf(spot), spotText(spot)))),
      lines(rules.map((rule) => html`<code>${rule}</code>`)),
    ]);
    return table([isOfTable ? 'Dataflow' : 'Target', 'Column', 'Sources', 'Rules'], rows);
  }

  private links(entries: Iterable<Entry>): Content {
    const items = [...entries].map((entry) => html`<li>${this.link(entry)} <small>${entry.kind}</small></li>`);
    return (
      items.length > 0 &&
      html`<ul class="names">
        ${items}
      </ul>`
    );
  }
}

/** A problem's message may quote any setting. */
function published(key: string, value: unknown): unknown {
  return key === 'problems' ? [] : typeof value === 'string' ? withoutLogins(value) : value;
}

function lineageLink(spot: Spot, text: string): Html {
  return html`<a href="lineage.html#${encodeURIComponent(spotText(spot))}" title="Lineage and impact">${text}</a>`;
}

function texts(node: YamlNode, ...keys: string[]): (string | undefined)[] {
  return keys.map((key) => textOfKey(node, key)?.value);
}

function named(root: YamlNode, under: string, ...keys: string[]): Content[][] {
  return entriesIn(valueOfKey(root, under)).map(({ key, value }) => [key.value, ...texts(value, ...keys)]);
}

function descriptionOf(root: YamlNode, under: string, name: string): string | undefined {
  return textOfKey(valueOfKey(valueOfKey(root, under), name), 'description')?.value;
}
