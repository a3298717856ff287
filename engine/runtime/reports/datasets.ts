import { nameInFile } from '../../algebra/column';
import type { Load } from '../../algebra/dataflow';
import type { Runnable } from '../../algebra/program';
import type { FileScan, TableScan } from '../../algebra/relation';
import type { Table } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import { typeName } from '../../algebra/types';
import { mappingsOf } from '../../analysis/lineage';
import { holderKey, holderOf } from '../../analysis/lineage/spots';
import { schemaOf } from '../../connectors/database';
import { pathIn } from '../../connectors/files/mask';
import type { FlowFigures } from '../../workspace/run-events';
import { filledSettings } from '../datastores';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { facet } from './facets';
import { withoutSecretValues } from './secrets';

interface Identity {
  readonly namespace: string;
  readonly name: string;
}

/** The scheme, the usual port and the usual schema, by OpenLineage's conventions for names. */
const SERVERS = {
  postgres: ['postgres', 5432, 'public'],
  mysql: ['mysql', 3306, undefined],
  sqlserver: ['mssql', 1433, 'dbo'],
  trino: ['trino', 8080, undefined],
} as const;

/** A dataflow's inputs and outputs for OpenLineage. With `figures`, the outputs have their numbers of rows. */
export async function datasetsOf(
  { flow, name }: Runnable & { kind: 'dataflow' },
  frame: Frame,
  session: Session,
  figures?: FlowFigures,
): Promise<object> {
  const { project } = session.launch;
  const inputs = new Map<string, Identity & { facets: object }>();
  for (const node of nodesOf(flow.links.map(({ relation }) => relation))) {
    if (node.kind !== 'table' && (node.kind !== 'file' || node.isMessage)) continue;
    const fields = (node.kind === 'table' ? node.table : node.format).columns.map((column) => ({
      name: nameInFile(column),
      type: typeName(column.type),
    }));
    inputs.set(holderKey(holderOf(node, project.sources)), {
      ...(await identityOf(node, frame, session)),
      facets: { schema: facet('SchemaDatasetFacet', { fields }) },
    });
  }
  const mappings = mappingsOf(project, project.runnable(name));
  const outputs: object[] = [];
  for (const load of flow.loads.filter((each) => each.kind === 'table' || !each.isReply)) {
    const columns = load.kind === 'table' ? load.table.columns : load.rows.columns;
    const lineage = mappings
      .filter(({ step }) => step === load.step)
      .map(({ target, sources }) => {
        const known = sources.flatMap((spot) =>
          [inputs.get(holderKey(spot)) ?? []]
            .flat()
            .map(({ namespace, name: own }) => ({ namespace, name: own, field: spot.column })),
        );
        return [target.column, { inputFields: known }] as const;
      });
    const rowCount = figures?.links.find(({ link }) => link === load.step)?.rows;
    outputs.push({
      ...(await identityOf(load, frame, session)),
      facets: {
        schema: facet('SchemaDatasetFacet', {
          fields: columns.map((column) => ({ name: column.name, type: typeName(column.type) })),
        }),
        columnLineage: facet('ColumnLineageDatasetFacet', { fields: Object.fromEntries(lineage) }),
      },
      ...(rowCount !== undefined && {
        outputFacets: { outputStatistics: facet('OutputStatisticsOutputDatasetFacet', { rowCount }) },
      }),
    });
  }
  return { inputs: [...inputs.values()], outputs };
}

async function identityOf(
  end: TableScan | FileScan | Load,
  frame: Frame,
  { evaluator, launch }: Session,
): Promise<Identity> {
  if (end.kind === 'table') return tableIdentity(end.table, frame, launch.folder);
  const path = (await evaluator.evaluate(end.path, frame, end.site)) ?? '';
  if (!('endpoint' in end && end.endpoint && URL.canParse(path)))
    return { namespace: 'file', name: pathIn(launch.folder, path).replaceAll('\\', '/') };
  const { origin, pathname } = new URL(path);
  return { namespace: origin, name: withoutSecretValues(pathname, frame.environment) };
}

function tableIdentity(table: Table, frame: Frame, folder: string): Identity {
  const settings = filledSettings(frame.environment.datastore(table.datastore), frame, folder);
  const schema = schemaOf(table, settings);
  const dotted = (...parts: (string | undefined)[]): string => [...parts, table.name].filter(Boolean).join('.');
  if (settings.type === 'duckdb')
    return {
      namespace: `duckdb://${pathIn(folder, settings.address.written).replaceAll('\\', '/')}`,
      name: dotted(schema ?? 'main'),
    };
  // Its connection string may hold a password.
  if (settings.type === 'odbc') return { namespace: `odbc://${table.datastore}`, name: dotted(schema) };
  const [scheme, port, usual] = SERVERS[settings.type];
  const name =
    settings.type === 'mysql' ? dotted(schema ?? settings.database) : dotted(settings.database, schema ?? usual);
  return { namespace: `${scheme}://${settings.host}:${settings.port ?? port}`, name };
}
