import { readDsx } from '../../engine/tools/datastage/dsx';
import { translateExport } from '../../engine/tools/datastage';
import type { Files } from './folders';
import { Sandbox } from './sandbox';

type Values = Record<string, string>;

/** A record's own values, with its properties under `props` and other subrecords under their collection's name. */
export type Written = Record<string, string | Values | Values[] | undefined>;

export interface Wire {
  /** `Stage > name > Stage`. An end is left out for a container's link. */
  path: string;
  columns?: string;
  /** By column. */
  more?: Record<string, Values>;
  out?: Written;
  in?: Written;
}

const SQL_TYPES: Values = {
  int: '4',
  bigint: '-5',
  decimal: '3',
  double: '8',
  date: '9',
  timestamp: '11',
  varchar: '12',
};

const escaped = (text: string) =>
  text
    .replace(/[\\"]/g, '\\$&')
    .replace(/[^\P{Cc}\n]/gu, (own) => `\\(${own.charCodeAt(0).toString(16).toUpperCase()})`);

export function block(kind: string, written: Written, inner: string[] = []): string {
  const lines = Object.entries(written).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === 'string')
      return value.includes('\n') ? `${key} =+=+=+=\n${escaped(value)}\n=+=+=+=` : `${key} "${escaped(value)}"`;
    const subrecords = Array.isArray(value) ? value : Object.entries(value).map(([Name, Value]) => ({ Name, Value }));
    return [
      `${key === 'props' ? 'Properties' : key} "CCustomProperty"`,
      ...subrecords.map((each) => block('DSSUBRECORD', each)),
    ];
  });
  return [`BEGIN ${kind}`, ...lines, ...inner, `END ${kind}`].join('\n');
}

/** `*id int; name varchar(9)? = In.name`: a star marks a key, and a question mark what may be NULL. */
export function columnsOf(written = '', more: Record<string, Values> = {}) {
  return written
    .split(/;\s+/)
    .filter(Boolean)
    .map((each): Values => {
      const [, star, Name, type, Precision = '0', Scale = '0', mark, Derivation = ''] =
        /^\s*(\*)?(\w+) (\w+)(?:\((\d+)(?:,(\d+))?\))?(\?)?(?: = (.*))?$/s.exec(each)!;
      return {
        Name,
        SqlType: SQL_TYPES[type],
        Precision,
        Scale,
        Nullable: mark ? '1' : '0',
        KeyPosition: star ? '1' : '0',
        Derivation,
        ...more[Name],
      };
    });
}

/** A property with several values, each with options under it. */
export function tree(name: string, ...entries: (string | [string, Values])[]) {
  const parts = entries.flatMap((entry) => {
    const [value, under = {}] = typeof entry === 'string' ? [entry] : entry;
    return [
      `\x03${name}\x02${value}\x020`,
      ...Object.entries(under).map(([key, own]) => `\x03\x03${key}\x02${own}\x020`),
    ];
  });
  return ['\x02\x020', ...parts].join('\x01');
}

export function design(
  name: string,
  stages: Record<string, Written>,
  wires: Wire[],
  root: Written = {},
  kind = 'DSJOB',
) {
  const ends = wires.map(({ path }) => path.split('>').map((each) => each.trim()));
  const pins = (stage: string, side: 0 | 2) =>
    ends.flatMap((own, at) => (own[side] === stage ? `P${at}_${side}` : [])).join('|');
  const records = [
    { Identifier: 'ROOT', OLEType: 'CJobDefn', Name: name, JobType: '3', ...root },
    ...Object.entries(stages).map(([Name, own]) => ({
      Identifier: `S${Name}`,
      OLEType: 'CCustomStage',
      Name,
      InputPins: pins(Name, 2),
      OutputPins: pins(Name, 0),
      ...own,
    })),
    ...wires.flatMap((wire, at) => {
      const [[from, Name, to], Columns] = [ends[at], columnsOf(wire.columns, wire.more)];
      return [
        ...(from
          ? [
              {
                Identifier: `P${at}_0`,
                OLEType: 'CCustomOutput',
                Name,
                Partner: `S${to}|P${at}_2`,
                ...wire.out,
                Columns,
              },
            ]
          : []),
        ...(to
          ? [
              {
                Identifier: `P${at}_2`,
                OLEType: 'CCustomInput',
                Name,
                Partner: `S${from}|P${at}_0`,
                ...wire.in,
                ...(from ? {} : { Columns }),
              },
            ]
          : []),
      ];
    }),
  ];
  return block(
    kind,
    { Identifier: name },
    records.map((each) => block('DSRECORD', each)),
  );
}

export function exportOf(...blocks: string[]) {
  return `${[block('HEADER', { CharacterSet: 'UTF-8' }), ...blocks].join('\n')}\n`.replaceAll('\n', '\r\n');
}

export const FILE = { StageType: 'PxSequentialFile' };
export const TRANSFORMER = { OLEType: 'CTransformerStage', StageType: 'CTransformerStage' };

/** The pin of a file in the folder /etl, in which an empty field is NULL. */
export const fileAt = (name: string, format = "delim=',', quote=double, null_field=''"): Written => ({
  props: { file: tree('file', `/etl/${name}.csv`), SchemaFormat: format },
});

/** From the stage of this name, which reads the file of that name. */
export const reading = (name: string, to: string, columns: string, rest: Partial<Wire> = {}): Wire => ({
  path: `${name} > ${name.toLowerCase()} > ${to}`,
  columns,
  out: fileAt(name),
  ...rest,
});
export const writing = (from: string, name: string, columns: string, rest: Partial<Wire> = {}): Wire => ({
  path: `${from} > ${name.toLowerCase()} > ${name}`,
  columns,
  in: fileAt(name),
  ...rest,
});

/** The project that these blocks become. */
export class Imported extends Sandbox {
  readonly report: string;
  readonly texts: ReadonlyMap<string, string>;

  constructor(blocks: string[], data: Record<string, string[]> = {}) {
    const { texts } = translateExport(readDsx(Buffer.from(exportOf(...blocks)), 'test.dsx'));
    const rows = Object.entries(data).map(([name, lines]) => [
      `data/${name}.csv`,
      lines.map((line) => `${line}\n`).join(''),
    ]);
    super(
      Object.fromEntries(
        [...texts, ...rows, ['data/.keep', '']].map(([file, text]) => [file, Buffer.from(text)]),
      ) as Files,
    );
    this.texts = texts;
    this.report = texts.get('import-report.md') ?? '';
  }

  tried(name = 'Job', ...set: [string, string][]) {
    return this.run(name, { configuration: 'local', set });
  }

  lines(name: string) {
    return this.read(`data/${name}.csv`).split('\n').slice(0, -1);
  }
}
