import type { Flow, Link } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import { textBatches } from '../../connectors/duckdb/result-text';
import { scalarText } from '../../editor/yaml-text';
import type { ObjectFile } from '../../project/object-files';
import { scanOf } from '../../project/unit-tests';
import { selectRows } from '../../runtime/flow/select';
import { Launched, type Launch } from '../../runtime/launch';
import { linkOf, previewing } from '../../runtime/preview';
import { namesOf } from '../../syntax/names';
import { Expectations } from './expectations';
import { performed, testIn } from '.';
import { rowsLines, type Sheet } from './rows-text';

const MOST_ROWS = 100;
/** No file can have this name. */
const DRAFT = 'New:Test.test.yaml';

export interface TestRequest {
  readonly dataflow: ObjectFile;
  readonly link: string;
  /** Those that are in sight. They count where the link is a source's. */
  readonly rows?: Sheet['rows'];
}

/**
 * The text of a test that is given the first rows of each source, and expects what the link then has. For a source's own
 * link it expects what the targets get.
 */
export async function testText(launch: Launch, request: TestRequest): Promise<string> {
  const launched = new Launched(launch, request.dataflow);
  const [link, { flow }] = [linkOf(launched, request.link), launched.runnable as { flow: Flow }];
  const { sources, tables, now } = await givenRows(
    launch,
    launched,
    flow,
    scanOf(link) && request.rows && [link, request.rows],
  );
  const wanted =
    scanOf(link) && flow.loads.length > 0
      ? flow.links.filter(({ name }) => flow.loads.some(({ step }) => step === name))
      : [link];
  const under = (key: string, sheets: readonly Sheet[], indent = ''): string[] =>
    sheets.length > 0 ? [`${indent}${key}:`, ...sheets.flatMap(rowsLines).map((line) => `${indent}  ${line}`)] : [];
  const set = (launch.set ?? []).map(([name, text]) => `  ${name}: ${JSON.stringify(text)}`);
  const head = [
    `run: ${scalarText(request.dataflow.name, false)}`,
    `now: ${now}`,
    ...(set.length > 0 ? ['set:', ...set] : []),
    ...under('sources', sources),
    ...under('tables', tables),
  ];
  const whole = (rows: readonly Sheet['rows'][]): string => {
    const expected = wanted.map((each, at) => ({
      name: each.name,
      names: namesOf((each.withOperation?.() ?? each.relation).columns),
      rows: rows[at] ?? [],
    }));
    return `${[...head, 'expect:', ...under('links', expected, '  ')].join('\n')}\n`;
  };
  launch.project.sources.set(DRAFT, whole([]));
  const test = testIn(launch, launch.project.sources.objectIn(DRAFT) as ObjectFile);
  const expectations = new Expectations(test.expected);
  const [error] = (await performed(launch, test, expectations)).events.flatMap((event) =>
    event.kind === 'error' ? event.message : [],
  );
  if (error)
    throw new Failure('execution', `With the first ${MOST_ROWS} rows of each source, the dataflow fails. ${error}`);
  return whole(expectations.captured);
}

function givenRows(
  launch: Launch,
  launched: Launched,
  { links }: Flow,
  chosen?: [Link, Sheet['rows']],
): Promise<{ sources: Sheet[]; tables: Sheet[]; now: string }> {
  return previewing(launch, launched, undefined, async (frame, session) => {
    const sheetOf = async (name: string, relation: Relation, given?: Sheet['rows']): Promise<Sheet> => {
      const rows: (readonly Value[])[] = [...(given ?? [])];
      if (!given)
        for await (const batch of textBatches(await selectRows(relation, MOST_ROWS, frame, session)))
          rows.push(...batch);
      return { name, names: namesOf(relation.columns), rows };
    };
    const [sources, tables] = [new Map<Relation, Sheet>(), new Map<string, Sheet>()];
    for (const link of links) {
      const scan = scanOf(link);
      if (scan && !sources.has(scan))
        sources.set(scan, await sheetOf(link.name, link.relation, link === chosen?.[0] ? chosen[1] : undefined));
    }
    for (const node of nodesOf(links.map(({ relation }) => relation)))
      if (node.kind === 'table' && !sources.has(node))
        tables.set(tableName(node.table), await sheetOf(tableName(node.table), node));
    return {
      sources: [...sources.values()],
      tables: [...tables.values()],
      now: String(frame.valueOf('sysdate')).slice(0, 19),
    };
  });
}
