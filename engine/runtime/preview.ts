import type { Link } from '../algebra/dataflow';
import { Failure } from '../algebra/failure';
import { DuckDbFailure } from '../connectors/duckdb/connection';
import { textBatches } from '../connectors/duckdb/result-text';
import { Workbench } from '../connectors/duckdb/workbench';
import { sharedNodes } from '../planner/plan';
import type { ObjectFile } from '../project/object-files';
import { statement } from '../sql/duckdb/statement';
import { writeText } from '../sql/duckdb/write-text';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import { FlowInputs } from './flow-inputs';
import { Entry, withEngine, type Launch } from './launch';
import type { RowsConsumer } from './rows';
import { blame } from './statement-failure';

export interface PreviewRequest {
  readonly dataflow: ObjectFile;
  /** `Step` or `Step.output`. */
  readonly link: string;
  readonly limit: number;
  readonly onWarning?: (message: string) => void;
}

/** Shows the first rows of a link. It changes nothing, reads only what feeds the link, and says whether there are more. */
export async function preview(launch: Launch, request: PreviewRequest, consume: RowsConsumer): Promise<boolean> {
  const entry = new Entry(launch, request.dataflow);
  const { relation } = linkOf(entry, request.link);
  return withEngine(
    launch,
    () => null,
    async (engine, evaluator) => {
      const frame = await entry.frame(evaluator);
      for (const message of entry.warnings(frame)) request.onWarning?.(message);
      const result = await Workbench.use(engine, launch.folder, async (bench) => {
        const inputs = await FlowInputs.open([relation], frame, evaluator, bench);
        const { printer } = inputs;
        const definitions = printer.definitions([relation], sharedNodes([relation]));
        const values = relation.columns
          .map((column) => writeText(printer.scalars.nameOf(column), column.type))
          .join(', ');
        try {
          const rows = `SELECT ${values} FROM ${printer.nameOf(relation)} LIMIT ${request.limit + 1}`;
          return await bench.connection.run(statement(definitions, [rows], relation.columns.length));
        } catch (error) {
          throw error instanceof DuckDbFailure ? await blame(error, [relation], printer, bench.connection) : error;
        } finally {
          inputs.confirm();
        }
      });
      await consume({ columns: relation.columns, batches: textBatches(result, request.limit) });
      return result.rowCount > request.limit;
    },
  );
}

function linkOf({ runnable }: Entry, name: string): Link {
  if (runnable.kind !== 'dataflow')
    throw new Failure('execution', `${runnable.name} is a ${runnable.kind}. Only a dataflow's steps have rows.`);
  const { links } = runnable.flow;
  const link = findNamed(links, name);
  if (!link)
    throw new Failure(
      'execution',
      `${runnable.name} has no step or output '${name}'.${suggestion(name, namesOf(links))}`,
    );
  return link;
}
