import type { config } from 'mssql';
import type { ServerSettings } from '../driver';
import { tlsOf } from '../tls';

/** What the driver is handed for a datastore. */
export function configOf(settings: ServerSettings): config {
  const { host, port, instance, database, timeoutSeconds } = settings;
  const tls = tlsOf(settings);
  return {
    server: host,
    ...(instance === undefined && { port: port ?? 1433 }),
    database,
    authentication: authenticationOf(settings),
    connectionTimeout: timeoutSeconds && (timeoutSeconds + 1) * 1000,
    requestTimeout: 0,
    pool: { min: 0, max: 1 },
    options: {
      instanceName: instance,
      appName: 'Rowline',
      encrypt: tls !== undefined,
      trustServerCertificate: tls?.rejectUnauthorized === false,
      cryptoCredentialsDetails: tls?.ca === undefined ? {} : { ca: tls.ca },
      lowerCaseGuids: true,
    },
  };
}

function authenticationOf(settings: ServerSettings): config['authentication'] {
  const { login, user = '', domain = '', tenant: tenantId = '', client } = settings;
  const password = settings.password() ?? '';
  switch (login) {
    case 'sql':
      return { type: 'default', options: { userName: user, password } };
    case 'domain':
      return { type: 'ntlm', options: { domain, userName: user, password } };
    case 'entra_password':
      return {
        type: 'azure-active-directory-password',
        options: { userName: user, password, tenantId, clientId: client ?? '' },
      };
    case 'entra_application':
      return {
        type: 'azure-active-directory-service-principal-secret',
        options: { clientId: user, clientSecret: password, tenantId },
      };
    case 'entra_default':
      return { type: 'azure-active-directory-default', options: { clientId: client } };
  }
}
