import { BIGINT, VARCHAR } from '../../algebra/types';
import { keys, yamlOf } from '../../editor/yaml-text';
import type { Vault } from '../../project/vault/model';
import {
  dataflowFile,
  LOAD_DATE,
  ownTable,
  query,
  RECORD_SOURCE,
  source,
  tableFile,
  target,
  type Generated,
} from './writing';

const OTHER_ROWS =
  "'[$p_Source] has been delivered for [$g_Load_Date] already, with other rows. A vault is never rewritten: give these a later load date.'";

/** What says which deliveries have been loaded, so that none comes twice with other rows, or too late. */
export function deliveriesOf(vault: Vault): Generated[] {
  const [{ name }, { delivery }] = [vault.object, vault.options];
  const [batch, finished] = [ownTable(vault, 'batch'), ownTable(vault, 'delivery')];
  const figures = ['row_count', 'checksum'].map((own) => ({ name: own, type: BIGINT, isRequired: true }));
  const registering = {
    One_Row: { type: 'row_generation' },
    Known: source(batch),
    New: query('One_Row', {
      join: [keys({ left: 'Known', on: 'load_date = $g_Load_Date and record_source = $p_Source' })],
      where: 'checksum is null or checksum != $p_Checksum',
      select: keys({
        ...{ load_date: '$g_Load_Date', record_source: '$p_Source', row_count: '$p_Rows' },
        checksum: `ifthenelse(checksum is null, $p_Checksum, cast(raise_exception(${OTHER_ROWS}), 'bigint'))`,
      }),
    }),
    Load: target('New', batch),
  };
  const finishing = {
    One_Row: { type: 'row_generation' },
    This: query('One_Row', {
      select: keys({ load_date: '$g_Load_Date', delivery: delivery ? yamlOf(delivery.node) : 'null' }),
    }),
    Known: source(finished),
    New: query('This', {
      join: [keys({ left: 'Known', on: 'Known.load_date = This.load_date' })],
      where: 'Known.load_date is null',
    }),
    Load: target('New', finished),
  };
  const parameters = keys({ $p_Source: 'varchar(64)', $p_Rows: 'bigint', $p_Checksum: 'bigint' });
  return [
    tableFile(
      { table: batch, description: 'What each source has delivered.' },
      '',
      [LOAD_DATE, RECORD_SOURCE, ...figures],
      ['load_date', 'record_source'],
    ),
    tableFile(
      { table: finished, description: 'The deliveries that have been loaded whole.' },
      '',
      [LOAD_DATE, { name: 'delivery', type: VARCHAR }],
      ['load_date'],
    ),
    dataflowFile(
      `Register_${name}`,
      '',
      'Notes what a source has delivered, and refuses other rows for the same load date.',
      registering,
      { parameters },
    ),
    dataflowFile(`Finish_${name}`, '', 'Notes that the delivery has been loaded whole.', finishing),
  ];
}
