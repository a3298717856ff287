import { SERVER_TYPES } from '../../algebra/storage';
import type { Report } from '../../syntax/diagnostics';
import { defaulted, mapOf, optional, record, required, type Values } from '../../syntax/schema';
import { choice, description, name, path, wholeNumber } from '../../syntax/values';
import { password } from '../../expressions/password';

const type = choice('duckdb', ...SERVER_TYPES);
const TYPE_HELP = 'The kind of database. `mysql` is for MariaDB too.';

const settingKeys = {
  path: optional(path, 'For `duckdb`: the database file. It is made when it is first written.'),
  host: optional(path, 'The server. `[$v]` and `[$$P]` are filled in, here and in the other names.'),
  port: optional(wholeNumber, 'Its port. By default 1433, 5432, 3306, or for Trino 443, and 8080 without TLS.'),
  instance: optional(path, 'For `sqlserver`: a named instance, whose port the SQL Server Browser tells.'),
  database: optional(path, 'The database on the server.'),
  catalog: optional(path, 'For `trino`: the catalog.'),
  connection: optional(path, 'For `odbc`: the connection string without the password, such as `DSN=Sales`.'),
  schema: optional(path, "The schema of the tables that are named without one. By default the login's own."),
  schemas: optional(mapOf(name), 'Other names for the schemas that table files name, such as `stage: stage_test`.'),
  user: optional(path, 'The name to log in with. For `entra_application`, the client ID.'),
  password: optional(
    password,
    "The user's password, or the application's secret. One that is written out is a warning.",
  ),
  login: optional(
    choice('sql', 'domain', 'entra_password', 'entra_application', 'entra_default'),
    'For `sqlserver`: the kind of login, by default `sql`. `entra_default` takes a managed identity or the Azure CLI.',
  ),
  domain: optional(path, "For a `domain` login: the user's Windows domain."),
  tenant: optional(path, 'For an Entra login: the ID of the tenant.'),
  client: optional(
    path,
    'For `entra_password`: the client ID of the registered application. For `entra_default`: that of a managed identity.',
  ),
  tls: optional(
    choice('verify', 'encrypt', 'off'),
    "`verify` encrypts and checks the server's certificate, and `encrypt` trusts any. By default `verify`, but `off` for " +
      'PostgreSQL, MySQL and Trino on this very machine.',
  ),
  certificate: optional(
    path,
    'A PEM file with the authority that signed the certificate, if the system does not trust that.',
  ),
  timeout: optional(wholeNumber, 'How many seconds to wait for a connection. By default 15.'),
  query_timeout: optional(wholeNumber, 'How many seconds one statement may take. By default there is no limit.'),
  collation: optional(
    choice('exact', 'database'),
    "How the server compares text in the work that is pushed to it: by code point (the default), or by each column's own collation.",
  ),
  description,
};

const configurationKeys = { type: optional(type, TYPE_HELP), ...settingKeys };

export const datastoreKeys = {
  type: required(type, TYPE_HELP),
  ...settingKeys,
  configurations: defaulted(
    mapOf(record(configurationKeys)),
    [],
    'Other settings for other environments. What one leaves out is taken from the base settings, if they have its type.',
  ),
};

export type DatastoreOptions = Values<typeof datastoreKeys>;
export type DatastoreSettings = Omit<DatastoreOptions, 'configurations'>;
type Configuration = Values<typeof configurationKeys>;
type Key = keyof typeof settingKeys;

const OF_SERVERS: readonly Key[] = [
  'host',
  'port',
  'user',
  'password',
  'tls',
  'certificate',
  'timeout',
  'query_timeout',
];
const OF_TYPE: Record<DatastoreOptions['type'], { readonly needs: readonly Key[]; readonly takes: readonly Key[] }> = {
  duckdb: { needs: ['path'], takes: ['schema'] },
  sqlserver: {
    needs: ['host', 'database'],
    takes: [...OF_SERVERS, 'schema', 'collation', 'instance', 'login', 'domain', 'tenant', 'client'],
  },
  postgres: { needs: ['host', 'database', 'user'], takes: [...OF_SERVERS, 'schema', 'collation'] },
  mysql: { needs: ['host', 'database', 'user'], takes: [...OF_SERVERS, 'collation'] },
  trino: { needs: ['host', 'catalog', 'schema', 'user'], takes: OF_SERVERS },
  odbc: { needs: ['connection'], takes: ['user', 'password', 'schema', 'timeout', 'query_timeout'] },
};
const OF_LOGIN: Record<NonNullable<Configuration['login']>, readonly Key[]> = {
  sql: ['user', 'password'],
  domain: ['domain', 'user', 'password'],
  entra_password: ['tenant', 'client', 'user', 'password'],
  entra_application: ['tenant', 'user', 'password'],
  entra_default: [],
};

export function settingsUnder(base: DatastoreOptions, configuration: Configuration | undefined): DatastoreSettings {
  if (!configuration) return base;
  const { type: own = base.type, keySpans } = configuration;
  if (own !== base.type) return { ...configuration, type: own };
  // A port and an instance are two ways to say one thing.
  const address = (keySpans.port ?? keySpans.instance) && { port: undefined, instance: undefined };
  return { ...base, ...address, ...configuration, type: own, keySpans: { ...base.keySpans, ...keySpans } };
}

/** The base settings, and those of each configuration. */
export function allSettingsOf(options: DatastoreOptions): DatastoreSettings[] {
  return [options, ...options.configurations.map(({ value }) => settingsUnder(options, value))];
}

export function checkedDatastore(options: DatastoreOptions, _: unknown, report: Report): DatastoreOptions {
  for (const [at, settings] of allSettingsOf(options).entries()) {
    const { type: kind, keySpans, login = 'sql', connection } = settings;
    const head = options.configurations[at - 1]?.span ?? keySpans.type ?? options.span;
    const { needs, takes } = OF_TYPE[kind];
    for (const key of [...needs, ...(kind === 'sqlserver' ? OF_LOGIN[login] : [])]) {
      const isInherited = at > 0 && kind === options.type && needs.includes(key);
      if (!settings[key] && !isInherited) report('missing-key', head, `'${key}' is missing. ${settingKeys[key].help}`);
    }
    for (const key of Object.keys(settingKeys) as Key[]) {
      const span = keySpans[key];
      if (span && ![...needs, ...takes, 'schemas', 'description'].includes(key))
        report('conflicting-keys', span, `'${key}' means nothing for the type ${kind}.`);
    }
    if (settings.port !== undefined && settings.instance)
      report('conflicting-keys', settings.instance.span, "Give a 'port' or an 'instance', but not both.");
    if (settings.port !== undefined && (settings.port < 1 || settings.port > 65_535))
      report('bad-value', keySpans.port ?? head, 'A port is a number from 1 to 65535.');
    if (connection?.value.some((part) => typeof part === 'string' && /(^|;)\s*(pwd|password)\s*=/i.test(part)))
      report(
        'literal-password',
        connection.span,
        "Whoever can read this file knows the password. Move it to 'password'.",
      );
  }
  return options;
}
