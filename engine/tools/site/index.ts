import * as fs from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../algebra/failure';
import { mappingTable } from '../../analysis/lineage/tables';
import { termNamesOf } from '../../analysis/lineage/terms';
import { pluralOf, titleOf } from '../../designer/names';
import { Drafts } from '../../editor/drafts';
import { termsOf } from '../../project/glossaries';
import { KINDS } from '../../project/object-files';
import type { Project } from '../../project/project';
import { entriesIn, textOfKey, valueOfKey } from '../../syntax/yaml-tree';
import { writeSheet } from '../sheet';
import { Article } from './article';
import { Catalogue, type Entry } from './catalogue';
import { html, section, table, type Content } from './html';
import type { Searchable, SiteData } from './types';

const ASSETS = ['site.js', 'site.css'];
const OWN_PAGE = new RegExp(`^(${KINDS.join('|')})-.*\\.html$`);

/** `assets` is the folder with the built script and styles. */
export async function writeSite(
  project: Project,
  title: string,
  folder: string,
  assets: string,
): Promise<{ objects: number; skipped: string[] }> {
  clear(folder);
  const { sources } = project;
  const catalogue = new Catalogue(project);
  const { entries, mappings, skipped } = catalogue;
  const drafts = new Drafts(sources.files.map((file) => [file, sources.text(file)]));
  const article = new Article(catalogue, drafts);
  const write = (name: string, text: string): void => fs.writeFileSync(join(folder, name), text);
  const data = (name: string, own: SiteData): void =>
    write(name, `window.site = { ...window.site, ...${JSON.stringify(own)} };\n`);
  for (const name of ASSETS) fs.copyFileSync(join(assets, name), join(folder, name));
  const articles = entries.map((entry) => article.of(entry));
  for (const [at, { slug, name }] of entries.entries()) write(`${slug}.html`, page(title, name, articles[at]));
  const overview = [
    html`<h1>${title}</h1>
      <p class="description">${sources.settings.value?.description}</p>`,
    contents(entries, article),
  ];
  write('index.html', page(title, 'Overview', overview));
  write('tables.html', page(title, 'Table usage', usage(catalogue, article)));
  write(
    'all.html',
    page(title, 'All pages', html`<div id="all">${overview}${usage(catalogue, article)}${articles}</div>`),
  );
  write(
    'lineage.html',
    page(
      title,
      'Lineage',
      html`<h2>Lineage and impact</h2>
        <div id="lineage"></div>
        <script src="mappings.js"></script>`,
    ),
  );
  data('search.js', { searchable: entries.map((entry) => searchable(entry, project)) });
  data('mappings.js', {
    mappings,
    terms: termNamesOf(
      sources,
      mappings.flatMap((each) => [each.target, ...each.sources]),
    ),
  });
  await writeSheet(join(folder, 'mappings.xlsx'), 'Mappings', mappingTable(mappings));
  return { objects: entries.length, skipped };
}

/** Only pages of its own are removed, and only from a folder that it has written. */
function clear(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('.'));
  if (names.length > 0 && !ASSETS.every((name) => names.includes(name)))
    throw new Failure('file_access', `${folder} has other files in it. Choose a new folder.`);
  for (const name of names.filter((each) => OWN_PAGE.test(each))) fs.rmSync(join(folder, name));
}

function page(site: string, title: string, content: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <title>${title} · ${site}</title>
      <link rel="icon" href="data:," />
      <link rel="stylesheet" href="site.css" />
      <nav>
        <a href="index.html"><strong>${site}</strong></a>
        <a href="tables.html">Table usage</a><a href="lineage.html">Lineage</a
        ><a href="mappings.xlsx">Mappings in Excel</a><a href="all.html">All, to print</a>
        <div id="site-search"></div>
      </nav>
      <main>${content}</main>
      <script src="search.js"></script>
      <script src="site.js"></script>
    </html>`.text;
}

function contents(entries: readonly Entry[], article: Article): Content {
  return KINDS.map((kind) => {
    const rows = entries
      .filter((entry) => entry.kind === kind)
      .map((entry) => [article.link(entry), entry.description]);
    return section(pluralOf(titleOf(kind)), table(['Name', 'Description'], rows));
  });
}

function usage(catalogue: Catalogue, article: Article): Content {
  const listed = (entries: Iterable<Entry | undefined>): Content =>
    [...new Set(entries)].map((entry) => html`<div>${article.link(entry)}</div>`);
  const rows = catalogue.entries
    .filter(({ kind }) => kind === 'table')
    .map((entry) => {
      const loaders = new Set(entry.mappings.map(({ dataflow }) => catalogue.runnable(dataflow)));
      const others = [...entry.users].filter((each) => !loaders.has(each) && !entry.readers.has(each));
      return [article.link(entry), listed(loaders), listed(entry.readers), listed(others)];
    });
  return html`<article>
    <h2>Table usage</h2>
    ${table(['Table', 'Loaded by', 'Read by', 'Also named by'], rows)}
  </article>`;
}

function searchable({ name, kind, slug, object, description, mappings }: Entry, { sources }: Project): Searchable {
  const root = object && sources.tree(object.file).root;
  const parts = ['steps', 'columns', 'parameters', 'variables'].flatMap((key) => entriesIn(valueOfKey(root, key)));
  const words = [
    description,
    ...parts.flatMap(({ key, value }) => [key.value, textOfKey(value, 'description')?.value]),
    ...mappings.map(({ target }) => target.column),
    ...termsOf(sources).flatMap((term) =>
      term.glossary.file === object?.file ? [term.name, ...term.synonyms, term.definition] : [],
    ),
  ];
  return { name, kind, href: `${slug}.html`, text: [...new Set(words)].filter(Boolean).join(' · ') };
}
