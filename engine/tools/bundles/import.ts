import { isMap, parseDocument, type Document, type Node } from 'yaml';
import { Failure } from '../../algebra/failure';
import { alterationsOf } from '../../analysis/diff/alterations';
import { READERS } from '../../project/definitions';
import { indexObjects, namespaceOf, PROJECT_FILE } from '../../project/object-files';
import type { Project } from '../../project/project';
import { sameName } from '../../syntax/names';
import type { Bundle } from '../../workspace/bundle-file';
import { withoutSecrets } from './secrets';

/** One thing that a bundle has, beside the project's own of that name. */
export interface Arrival {
  readonly name: string;
  readonly kind: string;
  readonly state: 'new' | 'same' | 'conflict';
  /** What differs. */
  readonly detail?: string;
}

export interface Import {
  readonly arrivals: readonly Arrival[];
  /** The files to write, or to remove if they have no text. */
  readonly texts: ReadonlyMap<string, string | undefined>;
}

/** Where the two differ, the project's own stays unless the bundle `replaces` it. */
export function importOf({ files }: Bundle, project: Project, replaces: boolean): Import {
  const { sources } = project;
  const [arrivals, texts] = [[] as Arrival[], new Map<string, string | undefined>()];
  for (const { name, kind, file } of indexObjects([...files.keys()]).byFile.values()) {
    const [text = '', own] = [files.get(file), sources.find(namespaceOf(kind), name)];
    const differences =
      own?.kind === kind
        ? alterationsOf(asBundled(project, own.file), text, READERS[kind].schema).map(
            (each) => `${each.what} ${each.name}`,
          )
        : [`it is a ${own?.kind} here`];
    const state = !own ? 'new' : differences.length > 0 ? 'conflict' : 'same';
    arrivals.push({ name, kind, state, detail: state === 'conflict' ? differences.join(', ') : undefined });
    if (state === 'same' || (own && !replaces)) continue;
    if (own) texts.set(own.file, undefined);
    texts.set(own?.kind === kind ? own.file : file, text);
  }
  const parsed = (text = ''): Document => parseDocument(text, { schema: 'failsafe' });
  const [ours, theirs] = [parsed(sources.text(PROJECT_FILE)), parsed(files.get(PROJECT_FILE))];
  const bundled = parsed(asBundled(project, PROJECT_FILE));
  const before = ours.toString();
  for (const key of ['parameters', 'configurations', 'smtp'])
    arrivals.push(...merged(ours.contents, key, theirs.get(key, true), [], { ours, bundled, theirs, replaces }));
  if (ours.toString() !== before) texts.set(PROJECT_FILE, ours.toString({ lineWidth: 0 }));
  return { arrivals, texts };
}

/** A password that the project has written out is no conflict with a bundle that has left it out. */
function asBundled(project: Project, file: string): string {
  try {
    return withoutSecrets(project, file, () => undefined);
  } catch (error) {
    if (error instanceof Failure) return project.sources.text(file);
    throw error;
  }
}

interface Merging {
  readonly ours: Document;
  /** Ours, as a bundle would have it. */
  readonly bundled: Document;
  readonly theirs: Document;
  readonly replaces: boolean;
}

function merged(holder: unknown, key: string, given: unknown, path: readonly string[], merging: Merging): Arrival[] {
  if (!isMap(holder) || given === undefined || key === 'description') return [];
  const pair = holder.items.find((each) => sameName(String(each.key), key));
  const keys = [...path, pair ? String(pair.key) : key];
  const [own, name] = [pair?.value, keys.join('.')];
  if (isMap(own) && isMap(given) && key !== 'smtp')
    return given.items.flatMap((each) => merged(own, String(each.key), each.value, keys, merging));
  const json = (node: unknown, document: Document): string =>
    JSON.stringify((node as Node | undefined)?.toJS(document));
  const after = json(given, merging.theirs);
  if ([json(own, merging.ours), json(merging.bundled.getIn(keys, true), merging.bundled)].includes(after))
    return [{ name, kind: 'setting', state: 'same' }];
  const value = merging.ours.createNode(JSON.parse(after));
  if (!pair) holder.set(key, value);
  else if (merging.replaces) pair.value = value;
  return [{ name, kind: 'setting', state: pair ? 'conflict' : 'new', detail: pair && 'it has another value here' }];
}
