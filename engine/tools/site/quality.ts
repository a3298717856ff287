import { termsOf, type Term } from '../../project/glossaries';
import type { ObjectFile } from '../../project/object-files';
import { findNamed } from '../../syntax/names';
import { textOfKey } from '../../syntax/yaml-tree';
import type { Article } from './article';
import type { Catalogue } from './catalogue';
import { html, lines, section, table, type Content } from './html';

/** What is said of a rule, a scorecard, a cleansing file or a glossary. */
export function qualityParts(object: ObjectFile, catalogue: Catalogue, article: Article): Content {
  const { project } = catalogue;
  const { sources } = project;
  const ruleLink = ({ name }: ObjectFile): Content => article.link(catalogue.named('rule', name));
  if (object.kind === 'rule') {
    const { rule, bindings = [] } = project.compile(object);
    const code = (key: string): Content => {
      const text = textOfKey(sources.tree(object.file).root, key)?.value;
      return text && html`<pre>${text}</pre>`;
    };
    return [
      rule && html`<p>Dimension: ${rule.options.dimension}</p>`,
      section('Filter', code('filter')),
      section('Expression', code('expression')),
      section(
        'Bindings',
        table(
          ['Binding', 'Rows'],
          bindings.map(({ name, title }) => [name, title]),
        ),
      ),
      section(
        'Terms',
        termLinks(
          termsOf(sources).filter(({ rules }) => findNamed(rules, object.name)),
          catalogue,
          article,
        ),
      ),
    ];
  }
  if (object.kind === 'scorecard') {
    return project.compile(object).scorecard?.domains.map(({ name, bindings }) =>
      section(
        name,
        table(
          ['Rule', 'Binding', 'Dimension', 'Weight'],
          bindings.map(({ rule, binding, dimension, weight }) => [ruleLink(rule), binding, dimension, weight]),
        ),
      ),
    );
  }
  if (object.kind === 'cleansing') {
    return sources.definition('cleansing', object).value?.categories.map(({ name, forms }) =>
      section(
        name,
        table(
          ['Standard form', 'Variations'],
          forms.map(([standard, ...others]) => [standard, others.join(', ')]),
        ),
      ),
    );
  }
  const terms = object.kind === 'glossary' ? (project.compile(object).terms ?? []) : [];
  return [...new Set(terms.map(({ category }) => category))].map((category) => {
    const rows = terms
      .filter((term) => term.category === category)
      .map(({ name, definition, synonyms, owners, approval, columns, rules }) => [
        ...[name, definition, lines(synonyms), lines(owners), approval.replace('_', ' ')],
        lines(
          columns.map(({ kind, holder, column }) => {
            const [entry, text] = [
              kind === 'table' ? catalogue.tableOf({ kind, holder }) : catalogue.named(kind, holder),
              `${holder}.${column.name}`,
            ];
            return article.link(entry, text);
          }),
        ),
        lines(rules.map(ruleLink)),
      ]);
    return section(
      category ?? 'Terms',
      table(['Term', 'Definition', 'Synonyms', 'Owners', 'Approval', 'Columns', 'Rules'], rows),
    );
  });
}

export function termLinks(terms: readonly Term[], catalogue: Catalogue, article: Article): Content {
  return lines(terms.map(({ name, glossary }) => article.link(catalogue.named('glossary', glossary.name), name)));
}
