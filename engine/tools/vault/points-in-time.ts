import { keys, type Yaml } from '../../editor/yaml-text';
import { hashKeyOf, parentOf, tableIn, type Hub, type Link, type Vault } from '../../project/vault/model';
import { nameKey } from '../../syntax/names';
import {
  dataflowFile,
  hashColumn,
  joining,
  lacking,
  LOAD_DATE,
  loadName,
  ownTable,
  query,
  source,
  tableFile,
  target,
  type Generated,
  type Step,
} from './writing';

const FOLDER = 'points-in-time';

/** A multi-active satellite has no one version at a time, and is left out. */
export function pointInTimeOf(parent: Hub | Link, vault: Vault): Generated[] {
  const [table, hash] = [tableIn(vault.options, `pit_${parent.name}`), hashKeyOf(parent)];
  const satellites = vault.satellites.filter((each) => parentOf(each) === parent && each.key.length === 0);
  const dates = satellites.map(({ name }) => ({
    step: `Versions_Of_${name}`,
    name: `${nameKey(name)}_date`,
    type: LOAD_DATE.type,
  }));
  const until = (step: string): Yaml => keys({ inner: 'Due', on: `${step}.load_date <= Due.snapshot_date` });
  const steps: Record<string, Step> = {
    Deliveries: source(ownTable(vault, 'delivery')),
    Stored: source(table),
    Done: query('Stored', { select: keys({ load_date: 'snapshot_date' }), distinct: 'true' }),
    Due: { ...lacking('Deliveries', 'Done', ['load_date']), select: keys({ snapshot_date: 'Deliveries.load_date' }) },
    Keys: source(parent.table),
    Points: query('Keys', { join: [until('Keys')], select: [hash, 'snapshot_date'] }),
  };
  for (const { name, table: own } of satellites) {
    steps[`Stored_${name}`] = source(own);
    steps[`Versions_Of_${name}`] = query(`Stored_${name}`, {
      join: [until(`Stored_${name}`)],
      group_by: [hash, 'snapshot_date'],
      select: keys({ [hash]: '', snapshot_date: '', load_date: 'max(load_date)' }),
    });
  }
  steps.Dated = query('Points', {
    join: dates.map(({ step }) => joining('left', 'Points', step, [hash, 'snapshot_date'])),
    add: new Map(dates.map(({ name, step }) => [name, `${step}.load_date`])),
  });
  steps.Load = target('Dated', table);
  const description = `For each delivery and key of ${parent.name}: the load date of each satellite's row that held then.`;
  return [
    tableFile(
      { table, description },
      FOLDER,
      [hashColumn(vault, hash), { ...LOAD_DATE, name: 'snapshot_date' }, ...dates],
      [hash, 'snapshot_date'],
    ),
    dataflowFile(loadName({ table }), FOLDER, `Adds the deliveries that ${table} lacks.`, steps),
  ];
}
