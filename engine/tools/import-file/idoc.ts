import { CONTROL_FIELDS, CONTROL_RECORD, SEGMENT_WIDTH } from '../../algebra/idoc-control';
import { CSV } from '../../algebra/storage';
import type { DataFile } from '../../connectors/files/connector';
import { fault } from '../../connectors/files/faults';
import { TextReader } from '../../connectors/files/text-reader';
import { DATA_HEAD } from '../../connectors/idoc/segments';
import { definitionText, Tally } from './definition';
import { withUsableNames } from './names';
import type { Answers, Proposal, ProposedColumn } from './types';
import type { XmlNode } from './xml/nodes';
import { sampleRoot } from './xml/sample';

/** From the parser file that SAP's transaction WE60 writes, or from a sample. */
export async function ofIdoc(file: DataFile, answers: Answers): Promise<Proposal> {
  const { encoding = CSV.encoding } = answers;
  const [start, tally] = [await TextReader.use(file, { ...CSV, encoding }, (reader) => reader.top()), new Tally(file)];
  const [isXml, isFlat] = [start.trimStart().startsWith('<'), start.trimStart().startsWith(CONTROL_RECORD)];
  const { type, columns } = isXml
    ? ofXmlSample(await sampleRoot(file, answers, tally), start)
    : isFlat
      ? ofFlatSample(start, tally)
      : ofParserFile(await definitionText(file, answers), tally);
  if (!type || columns.length === 0)
    throw fault(file, undefined, 'It has neither an IDoc nor the description of one from WE60.');
  tally.note("To write IDocs, add the message type and the partners to 'control'.");
  return {
    keys: {
      type: 'idoc',
      syntax: isXml ? 'xml' : undefined,
      encoding: isFlat && encoding !== CSV.encoding ? encoding : undefined,
    },
    mappings: { control: { IDOCTYP: type } },
    columns,
    questions: [],
    notes: tally.notes,
    isDefinition: !isXml && !isFlat,
  };
}

interface Found {
  readonly type: string | undefined;
  readonly columns: readonly ProposedColumn[];
}

/** A sample does not show which segments may repeat, nor which digits are numbers. */
function ofXmlSample(root: XmlNode, start: string): Found {
  const columnsOf = ({ children }: XmlNode): ProposedColumn[] =>
    withUsableNames(
      children
        .filter(({ xml, name }) => !xml && name !== CONTROL_RECORD)
        .map((node) => {
          const [name, columns] = [node.name.replaceAll('_-', '/'), columnsOf(node)];
          return columns.length > 0 ? { name, keys: { list: 'true' }, columns } : { name, type: 'varchar' };
        }),
    );
  const idoc = root.children.find(({ name }) => name === 'IDOC');
  return {
    type: /<IDOCTYP>([^<]+)/.exec(start)?.[1] ?? root.name,
    columns: idoc ? columnsOf(idoc).filter(({ columns }) => columns) : [],
  };
}

function ofFlatSample(text: string, tally: Tally): Found {
  tally.note('A flat IDoc does not show its fields. Split each SDATA into them, or import the parser file of WE60.');
  const top: ProposedColumn[] = [];
  let byNumber = new Map<number, ProposedColumn[]>();
  for (const line of text
    .split(/\r\n?|\n/)
    .slice(0, -1)
    .filter((each) => each.trim() !== '')) {
    let end = 0;
    const [definition = '', , , number, parent] = Object.values(DATA_HEAD).map((width) =>
      line.slice(end, (end += width)).trim(),
    );
    if (line.startsWith(CONTROL_RECORD)) {
      byNumber = new Map();
      continue;
    }
    const [name, siblings] = [
      definition.replace(/^(?<space>[EYZ])2(?<stem>.*?)(\d{3})?$/, '$<space>1$<stem>'),
      byNumber.get(Number(parent)) ?? top,
    ];
    const known = siblings.find((each) => each.name === name);
    const columns = (known?.columns as ProposedColumn[] | undefined) ?? [
      { name: 'SDATA', type: `varchar(${SEGMENT_WIDTH})` },
    ];
    if (!known)
      siblings.push({
        name,
        keys: { list: 'true', definition: definition === name ? undefined : definition },
        columns,
      });
    if (Number(number) > 0) byNumber.set(Number(number), columns);
  }
  const at = CONTROL_FIELDS.slice(
    0,
    CONTROL_FIELDS.findIndex(([name]) => name === 'IDOCTYP'),
  ).reduce((sum, [, width]) => sum + width, 0);
  return {
    type: text
      .trimStart()
      .replace(/[\r\n][^]*/, '')
      .slice(at, at + 30)
      .trim(),
    columns: top,
  };
}

/** The first segment of a group is the parent of its others, and the group says how often it may stand. */
function ofParserFile(text: string, tally: Tally): Found {
  interface Block {
    readonly words: Map<string, string>;
    readonly fields: ProposedColumn[];
    readonly inner: Block[];
  }
  const top: Block = { words: new Map(), fields: [], inner: [] };
  const open = [top];
  let field = '';
  for (const [, word = '', value = ''] of text
    .slice(text.indexOf('BEGIN_SEGMENT_SECTION'))
    .matchAll(/^[ \t]*(\w+)[ \t]*(.*?)\s*$/gm)) {
    const own = open.at(-1) ?? top;
    if (word === 'BEGIN_SEGMENT' || word === 'BEGIN_GROUP') {
      const block = { words: new Map([[word, value]]), fields: [], inner: [] };
      own.inner.push(block);
      open.push(block);
    } else if (word === 'END_SEGMENT' || word === 'END_GROUP') open.pop();
    else if (word === 'NAME') field = value;
    else if (word === 'LENGTH') own.fields.push({ name: field, type: `varchar(${Number(value)})` });
    else own.words.set(word, value);
  }
  const columnOf = (block: Block, level: number): ProposedColumn => {
    const [head = block, ...children] = block.inner;
    const definition = head.words.get('BEGIN_SEGMENT');
    for (let count = 0; count <= head.fields.length; count++) tally.addColumn(level);
    const keys = { list: Number(block.words.get('LOOPMAX')) > 1 ? 'true' : undefined, definition };
    return {
      name: head.words.get('SEGMENTTYPE') ?? definition ?? '',
      keys,
      columns: withUsableNames([...head.fields, ...children.map((each) => columnOf(each, level + 1))]),
    };
  };
  return { type: top.words.get('BEGIN_IDOC'), columns: withUsableNames(top.inner.map((block) => columnOf(block, 1))) };
}
