import { isUnknownColumns } from '../algebra/column';
import { notesOfKind, type Drafts } from '../editor/drafts';
import { endOfEntry, withComment } from '../editor/yaml-edits';
import type { BoundStep } from '../expressions/notes';
import { fileOf } from '../project/tables';
import { linkParts } from '../syntax/links';
import { nameKey, sameName } from '../syntax/names';
import { entriesIn, textOfKey, valueOfKey, type YamlEntry, type YamlNode } from '../syntax/yaml-tree';
import type { FlowDiagram, FlowLink, FlowNode, OutputPort, Stored } from './diagram';
import { END_ICONS } from './icons';
import { inputsOf, typeOf, type Input } from './inputs';
import type { Problems } from './problems';
import { idOf } from './rewrite/paths';

/** The keys whose value says most about a step, the best first. */
/** With their icons. */
const END_KEYS = { file: 'file', url: 'globe', message: 'mail' };
const TELLING_KEYS = ['table', 'file', 'url', 'message', 'use', 'datastore', 'where', 'on'];

type Sketch = Omit<FlowNode, 'inputs' | 'outputs'> & { readonly outputs: OutputPort[]; readonly reads: Input[] };

export function drawFlow(drafts: Drafts, file: string, problems: Problems): Pick<FlowDiagram, 'nodes' | 'links'> {
  const [root, text] = [drafts.root(file), drafts.text(file)];
  const bound = new Map(notesOfKind(drafts.notes(file), 'binds').map((note) => [nameKey(note.step.value), note]));
  const isContainer = drafts.sources.objectIn(file)?.kind === 'container';
  const sketches = (holder: string, draw: (entry: YamlEntry) => Partial<Sketch>): Sketch[] =>
    distinct(entriesIn(valueOfKey(root, holder))).map((entry) => {
      const [name, head] = [entry.key.value, entry.key.span];
      const [path, span] = [[holder, name], { start: head.start, end: withComment(text, endOfEntry(entry, text)) }];
      const description = textOfKey(entry.value, 'description')?.value;
      const plain = { type: '', icon: 'question', detail: '', outputs: [], reads: [] };
      return {
        ...plain,
        id: idOf(path),
        path,
        name,
        description,
        head,
        span,
        problems: problems.take(span),
        ...draw(entry),
      };
    });
  const end = (type: keyof typeof END_ICONS): Partial<Sketch> => ({ type, icon: END_ICONS[type], detail: type });
  const givers = [
    ...(isContainer ? sketches('inputs', ({ key }) => ({ ...end('input'), outputs: [outputPort(key.value)] })) : []),
    ...sketches('steps', (entry) => drawStep(drafts, file, entry, bound.get(nameKey(entry.key.value)))),
  ];
  const takers = sketches(isContainer ? 'outputs' : '', ({ value }) => {
    const written = value.kind === 'text' && value.value !== '' ? value : undefined;
    return { ...end('output'), reads: [{ path: [], extent: [], role: '', written }] };
  });

  const byName = new Map(givers.toReversed().map((node) => [nameKey(node.name), node]));
  const links: FlowLink[] = [];
  const nodes = [...givers, ...takers].map(({ reads, ...node }): FlowNode => {
    const inputs = reads.map(({ path: own, role, written }) => {
      const path = [...node.path, ...own];
      const giver = written && byName.get(nameKey(linkParts(written.value).step));
      const port = { id: idOf(path), path, role, isOpen: !giver };
      if (giver)
        links.push({ ...port, from: giver.id, output: portOf(giver, written.value), to: node.id, span: written.span });
      return port;
    });
    return { ...node, inputs };
  });
  return { nodes, links };
}

function drawStep(
  drafts: Drafts,
  file: string,
  { key, value: step }: YamlEntry,
  bound: BoundStep | undefined,
): Partial<Sketch> {
  const [type, name] = [typeOf(step), key.value];
  const said = (wanted: string): string | undefined => textOfKey(step, wanted)?.value || undefined;
  const outputs = (bound?.outputs ?? []).map(({ name: output, rows: { columns }, place }) => ({
    ...outputPort(name, output),
    head: place?.file === file ? place.span : undefined,
    width: columns.some(isUnknownColumns) ? undefined : columns.length,
  }));
  const typeName = type?.name ?? said('type') ?? '';
  const telling = TELLING_KEYS.map(said).find(Boolean);
  const isEnd = typeName === 'source' || typeName === 'target';
  return {
    type: typeName,
    icon:
      isEnd && telling
        ? (Object.entries(END_KEYS).find(([key]) => said(key))?.[1] ?? 'database')
        : (type?.icon ?? 'question'),
    detail: [isEnd && said('mode'), telling ?? typeName.replaceAll('_', ' ')]
      .filter(Boolean)
      .join(' ')
      .replace(/\s+/g, ' '),
    outputs: (bound?.isFaulty ?? true) && typeName !== 'target' ? [outputPort(name)] : outputs,
    reads: inputsOf(drafts, step),
    opens: objectOf(drafts, step),
    stored: typeName === 'target' ? storedBy(step) : undefined,
  };
}

function objectOf({ sources }: Drafts, step: YamlNode): string | undefined {
  const said = (key: string): string => textOfKey(step, key)?.value ?? '';
  return (
    sources.find('container', said('use')) ??
    fileOf(said('table'), sources) ??
    sources.find('format', said('format') || said('message'))
  )?.file;
}

function storedBy(step: YamlNode): Stored | undefined {
  const [table, file, format] = ['table', 'file', 'format'].map((key) => textOfKey(step, key)?.value);
  // Only a run knows the variables of its dataflow.
  return table ? { table } : file && !/\[\$[^$]/.test(file) ? { file, format } : undefined;
}

function outputPort(step: string, name?: string): OutputPort {
  const link = name === undefined ? step : `${step}.${name}`;
  return { id: idOf([link]), link, name };
}

/** An output that the step lacks gets a port too, so that the faulty link is seen and can be moved. */
function portOf({ name: step, type, outputs }: Sketch, written: string): OutputPort {
  const { output } = linkParts(written);
  const known = outputs.find(({ link }) => sameName(link, written));
  // A container's only output is also read by its name.
  const main = type === 'container' && outputs.length === 1 ? outputs[0] : undefined;
  const port = known ?? main ?? outputPort(step, output);
  if (!outputs.includes(port)) outputs.push(port);
  return port;
}

function distinct(entries: readonly YamlEntry[]): YamlEntry[] {
  const seen = new Set<string>();
  return entries.filter(({ key }) => seen.size < seen.add(nameKey(key.value)).size);
}
