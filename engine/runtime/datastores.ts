import type { Value } from '../algebra/scalar';
import type { FileSettings } from '../connectors/duckdb/database';
import { pathIn } from '../connectors/files/mask';
import type { ServerSettings } from '../connectors/servers/driver';
import { textPartsOf, type Datastore } from '../project/environment';
import type { TextPart } from '../syntax/ast';
import { isLoopback } from '../syntax/hosts';
import { nameKey } from '../syntax/names';
import type { Located } from '../syntax/place';
import type { Frame } from './frame';
import { passwordOf } from './password';

const TIMEOUT_SECONDS = 15;

/** A datastore's settings with its variables filled in. */
export function filledSettings(
  { name: datastore, settings }: Datastore,
  frame: Frame,
  projectFolder: string,
): FileSettings | ServerSettings {
  const filled = (text: Located<TextPart[]> | undefined): string | undefined => text && frame.fill(text.value);
  const { type, password, port } = settings;
  const schemas = {
    schema: filled(settings.schema),
    schemas: new Map(settings.schemas?.map(({ name, value }) => [nameKey(name), value.value])),
  };
  if (type === 'duckdb') return { type, address: { datastore, written: filled(settings.path) ?? '' }, ...schemas };

  const variables = textPartsOf(settings).flatMap((part): [string, Value][] =>
    typeof part === 'string' ? [] : [[part.name, frame.valueOf(part.name)]],
  );
  // SQL Server's own tools write a named instance behind its host.
  const [host = '', instance = filled(settings.instance)] = (filled(settings.host) ?? '').split('\\');
  const certificate = filled(settings.certificate);
  const isLocal = type !== 'sqlserver' && isLoopback(host) && certificate === undefined;
  return {
    type,
    address: { datastore, variables },
    ...schemas,
    host,
    port,
    instance,
    database: filled(settings.database ?? settings.catalog) ?? '',
    connection: filled(settings.connection),
    user: filled(settings.user),
    password: () => password && passwordOf(password, `The password of ${datastore}`, frame.environment),
    login: settings.login ?? 'sql',
    domain: filled(settings.domain),
    tenant: filled(settings.tenant),
    client: filled(settings.client),
    tls: settings.tls ?? (isLocal ? 'off' : 'verify'),
    certificate: certificate && pathIn(projectFolder, certificate),
    timeoutSeconds: settings.timeout ?? TIMEOUT_SECONDS,
    queryTimeoutSeconds: settings.query_timeout,
    keepsCollation: settings.collation === 'database',
    projectFolder,
  };
}
