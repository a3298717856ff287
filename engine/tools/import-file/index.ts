import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../../algebra/failure';
import { CSV, extensionOf, formatOfExtension, type FormatType } from '../../algebra/storage';
import { Engine } from '../../connectors/duckdb/engine';
import { Workbench } from '../../connectors/duckdb/workbench';
import type { DataFile } from '../../connectors/files/connector';
import { unpacked } from '../../connectors/files/gzip';
import { filesOf } from '../../connectors/files/mask';
import { entryLines, keys, type Yaml } from '../../editor/yaml-text';
import { ofCopybook } from './copybook';
import { ofSheet } from './excel';
import { ofFixed } from './fixed';
import { ofIdoc } from './idoc';
import { ofJson } from './json/sample';
import { ofParquet } from './parquet';
import { isIn } from './sample';
import { ofDelimited } from './table';
import type { Answers, Proposal, ProposedColumn } from './types';
import { ofXml } from './xml';

type Importer = (file: DataFile, answers: Answers, bench: Workbench) => Promise<Proposal>;

const IMPORTERS: Readonly<Record<FormatType, Importer>> = {
  delimited: ofDelimited,
  fixed: ofFixed,
  json: ofJson,
  jsonl: ofJson,
  xml: ofXml,
  excel: ofSheet,
  parquet: ofParquet,
  cobol: ofCopybook,
  idoc: ofIdoc,
};

const ENCODINGS = ['utf-16', 'windows-1252', 'windows-1250', 'windows-1251', 'shift_jis'];

/** Proposes a format from the first rows of a file, or from a schema. It asks what is left open, and says what it has assumed. */
export async function propose(written: string, folder: string, answers: Answers = {}): Promise<Proposal> {
  const [found] = await filesOf(written, folder);
  if (!found) throw new Failure('file_access', `There is no file ${written}.`);
  const engine = new Engine();
  const proposal = await Workbench.use(engine, folder, async (bench) => {
    const [file = found] = await unpacked([found], bench);
    const type = answers.type ?? (answers.widths === undefined ? await typeOfFile(file) : 'fixed');
    const isText = !['parquet', 'excel', 'xml'].includes(type);
    if (!isText || answers.encoding !== undefined || (await isIn(file, CSV.encoding)))
      return IMPORTERS[type](file, { ...answers, type }, bench);
    const choices = ENCODINGS.map((label) => ({ label, answers: { encoding: label } }));
    return {
      keys: {},
      columns: [],
      questions: [{ text: `${file.name} is not utf-8 text. Which encoding is it saved in?`, choices }],
      notes: [],
    };
  }).finally(() => engine.close());
  const said = new Map(Object.entries(answers.types ?? {}));
  return {
    ...proposal,
    columns: proposal.columns.map((each) =>
      each.columns ? each : { ...each, type: said.get(each.name) ?? each.type },
    ),
  };
}

async function typeOfFile({ name, path }: DataFile): Promise<FormatType> {
  const start = (await buffer(createReadStream(path, { end: 100_000 }))).toString();
  if (/^\s*(EDI_DC40|BEGIN_(RECORD|SEGMENT)_SECTION)|<IDOC\b[^>]*>\s*<EDI_DC40/.test(start)) return 'idoc';
  const extension = extensionOf(name);
  if (/^\.(cpy|cpb|cob|cbl|copybook)$/.test(extension) || /^.{0,20}\b\d\d? +[\w-]+ +PIC(TURE)? +[SX9A]/im.test(start))
    return 'cobol';
  return /^\.(xsd|dtd)$/.test(extension)
    ? 'xml'
    : /^\.xls[mb]?$/.test(extension)
      ? 'excel'
      : (formatOfExtension(name)?.type ?? 'delimited');
}

export function formatText({
  keys: given,
  mappings = {},
  columns,
}: Pick<Proposal, 'keys' | 'mappings' | 'columns'>): string {
  const more = Object.entries(mappings).flatMap(([key, value]) => (value ? entryLines(key, keys(value), 1) : []));
  return [
    ...[...keys(given)].flatMap(([key, value]) => entryLines(key, value)),
    ...more,
    ...columnLines(columns),
    '',
  ].join('\n');
}

function columnLines(columns: readonly ProposedColumn[]): string[] {
  const lines = columns.flatMap(({ name, type, keys: more, columns: inner }) => {
    const long: Map<string, Yaml> = keys({ type, ...more });
    if (!inner) return entryLines(name, type !== undefined && long.size === 1 ? type : long);
    const own = [...[...long].flatMap(([key, value]) => entryLines(key, value)), ...columnLines(inner)];
    return [...entryLines(name, ''), ...own.map((line) => `  ${line}`)];
  });
  return columns.length === 0 ? ['columns: {}'] : ['columns:', ...lines.map((line) => `  ${line}`)];
}
