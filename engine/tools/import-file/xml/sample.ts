import { CSV } from '../../../algebra/storage';
import { localName } from '../../../algebra/xml-text';
import type { DataFile } from '../../../connectors/files/connector';
import { readXml } from '../../../connectors/xml';
import { attributesOf, isNil, xmlParser, type XmlHandler } from '../../../connectors/xml/parser';
import { typeOfTexts } from '../column-types';
import type { Tally } from '../definition';
import type { Answers } from '../types';
import { withText, type XmlNode } from './nodes';

const SAMPLE_CHARACTERS = 16_000_000;

/** All that a document has had at one place. */
interface Seen extends Pick<XmlNode, 'name' | 'uri' | 'xml'> {
  isList: boolean;
  readonly texts: Set<string>;
  readonly children: Map<string, Seen>;
}

export async function sampleRoot(file: DataFile, { encoding = CSV.encoding }: Answers, tally: Tally): Promise<XmlNode> {
  const top: Seen = { name: '', uri: '', isList: false, texts: new Set(), children: new Map() };
  const open = [{ seen: top, text: '', had: new Set<Seen>() }];
  const childOf = (
    parent: Seen,
    { name: written, uri = '' }: { name: string; uri?: string },
    xml?: 'attribute',
  ): Seen => {
    const [name, key] = [localName(written), `${xml} ${uri} ${localName(written)}`];
    if (!parent.children.has(key)) tally.addColumn(open.length);
    const child = parent.children.get(key) ?? { name, uri, xml, isList: false, texts: new Set(), children: new Map() };
    parent.children.set(key, child);
    return child;
  };
  const handler: XmlHandler = {
    open(tag) {
      const { seen: parent = top, had } = open.at(-1) ?? {};
      const seen = childOf(parent, tag);
      seen.isList ||= had?.has(seen) ?? false;
      had?.add(seen);
      for (const each of attributesOf(tag))
        if (!isNil(each) && !each.uri?.endsWith('XMLSchema-instance'))
          childOf(seen, each, 'attribute').texts.add(each.value);
      open.push({ seen, text: '', had: new Set() });
    },
    text(text) {
      const own = open.at(-1);
      if (own && (own.text || text.trim())) own.text += text;
    },
    close() {
      const { seen, text } = open.pop() ?? {};
      if (text) seen?.texts.add(text.trim());
    },
  };
  const parser = xmlParser(file, handler, true);
  let characters = 0;
  if (
    await readXml(
      file,
      { ...CSV, encoding },
      (piece) => (parser.write(piece), (characters += piece.length)) < SAMPLE_CHARACTERS,
    )
  )
    parser.close();
  else tally.note('The columns and their types are those of the start of the file.');
  return nodeOf(top).children[0] ?? nodeOf(top);
}

function nodeOf({ texts, children, ...own }: Seen): XmlNode {
  const node = { ...own, type: 'varchar', children: [...children.values()].map(nodeOf) };
  return withText(node, texts.size > 0 ? typeOfTexts([...texts].filter(Boolean)) : undefined);
}
