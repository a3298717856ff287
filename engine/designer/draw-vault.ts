import type { Drafts } from '../editor/drafts';
import { endOfEntry, withComment } from '../editor/yaml-edits';
import { TABLE_PREFIXES } from '../project/vault/model';
import { nameKey } from '../syntax/names';
import { entriesIn, itemsIn, textOfKey, valueOfKey, type YamlNode, type YamlText } from '../syntax/yaml-tree';
import type { FlowDiagram, FlowLink, FlowNode } from './diagram';
import type { Problems } from './problems';
import { idOf } from './rewrite/paths';

const KINDS = {
  hubs: { type: 'hub', icon: 'key' },
  links: { type: 'link', icon: 'link' },
  satellites: { type: 'satellite', icon: 'history' },
  references: { type: 'reference', icon: 'book' },
} as const;
type Section = keyof typeof KINDS;

/** The model: hubs lead to their links, and both to their satellites. */
export function drawVault(drafts: Drafts, file: string, problems: Problems): Pick<FlowDiagram, 'nodes' | 'links'> {
  const [root, text, { sources }] = [drafts.root(file), drafts.text(file), drafts];
  const used = sources.find('vault', textOfKey(root, 'uses')?.value ?? '');
  const home = textsOf(root, 'datastore', 'schema').map(({ value }) => value);
  const byName = new Map<string, FlowNode>();
  const [nodes, links] = [new Set<FlowNode>(), [] as FlowLink[]];

  const sketches = (own: YamlNode, section: Section): (readonly [FlowNode, YamlNode])[] =>
    entriesIn(valueOfKey(own, section)).flatMap((entry) => {
      const [name, path, isOwn] = [entry.key.value, [section, entry.key.value], own === root];
      if (byName.has(nameKey(name))) return [];
      const head = isOwn ? entry.key.span : (textOfKey(root, 'uses') ?? root).span;
      const span = isOwn ? { start: head.start, end: withComment(text, endOfEntry(entry, text)) } : head;
      const table = [...home, `${TABLE_PREFIXES[section]}_${name}`].join('.');
      const node: FlowNode = {
        ...{ ...KINDS[section], id: idOf(path), path, name, head, span, inputs: [] },
        detail: isOwn ? detailOf(section, entry.value) : `of ${used?.name}`,
        description: textOfKey(entry.value, 'description')?.value,
        problems: isOwn ? problems.take(span) : [],
        outputs: section === 'hubs' || section === 'links' ? [{ id: idOf([name]), link: name }] : [],
        opens: isOwn ? sources.find('table', table)?.file : used?.file,
        stored: isOwn ? { table } : undefined,
      };
      for (const each of [name, ...textsOf(entry.value, 'roles').map(({ value }) => value)])
        byName.set(nameKey(each), node);
      return [[node, entry.value]];
    });

  const own = (Object.keys(KINDS) as Section[]).flatMap((section) => sketches(root, section));
  if (used) sketches(drafts.root(used.file), 'hubs');
  const drawn = own.map(([node, options]): FlowNode => {
    const inputs = textsOf(options, 'hubs', 'of').map(({ value, span }, at) => {
      const giver = byName.get(nameKey(value));
      const [output] = giver?.outputs ?? [];
      const port = {
        id: idOf([...node.path, at]),
        path: [...node.path, at],
        role: node.type === 'link' ? value : '',
        isOpen: !output,
      };
      if (giver && output) links.push({ ...port, from: giver.id, output, to: node.id, span });
      if (giver && !own.some(([each]) => each === giver)) nodes.add(giver);
      return port;
    });
    return { ...node, inputs };
  });
  return { nodes: [...nodes, ...drawn], links };
}

function textsOf(node: YamlNode, ...keys: string[]): YamlText[] {
  return keys.flatMap((key) => {
    const value = valueOfKey(node, key);
    return (value ? itemsIn(value) : []).filter((item) => item.kind === 'text');
  });
}

function detailOf(section: Section, options: YamlNode): string {
  if (section === 'hubs')
    return entriesIn(valueOfKey(options, 'key'))
      .map(({ key }) => key.value)
      .join(', ');
  const isTracking = nameKey(textOfKey(options, 'tracking')?.value ?? '') === 'true';
  const kind = isTracking
    ? 'tracks'
    : section === 'satellites' && valueOfKey(options, 'key')
      ? 'multi-active, from'
      : 'from';
  return `${kind} ${textsOf(options, 'from')
    .map(({ value }) => value)
    .join(', ')}`;
}
