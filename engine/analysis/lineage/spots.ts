import type { Load } from '../../algebra/dataflow';
import type { FileScan, TableScan } from '../../algebra/relation';
import { tableName } from '../../algebra/storage';
import { withoutLogins } from '../../project/secrets';
import type { Sources } from '../../project/sources';
import { withoutMain } from '../../project/tables';
import { nameKey } from '../../syntax/names';
import type { Holder, Spot } from './types';

export const ROWS = '*';

export function spotText({ holder, column }: Spot): string {
  return `${holder}.${column}`;
}

export function spotKey(spot: Spot): string {
  return `${holderKey(spot)}\n${nameKey(spot.column)}`;
}

export function holderKey({ kind, holder }: Holder): string {
  return `${kind} ${nameKey(holder)}`;
}

/** The table or the file that is read or loaded. A URL loses its login and its query, which may hold a key. */
export function holderOf(end: TableScan | FileScan | Load, sources: Sources): Holder {
  if (end.kind === 'table') return { kind: 'table', holder: withoutMain(tableName(end.table)) };
  if (('isMessage' in end && end.isMessage) || ('isReply' in end && end.isReply))
    return {
      kind: 'file',
      holder: `${'step' in end ? 'reply' : 'request'} ${end.format?.name}`,
      format: end.format?.name,
    };
  const { file, span } = end.site;
  const written = sources
    .text(file)
    .slice(span.start, span.end)
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2');
  return {
    kind: 'file',
    format: end.format?.name || undefined,
    holder:
      'endpoint' in end && end.endpoint ? withoutLogins(written).replace(/\?.*/s, '') : written.replace(/\\+/g, '/'),
  };
}
