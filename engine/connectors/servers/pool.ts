import type { ServerType } from '../../algebra/storage';
import type { Supervision } from '../duckdb/connection';
import { ServerConnection } from './connection';
import type { Driver, ServerSettings } from './driver';

/** Each is loaded only when it is used. */
const DRIVERS: Readonly<Record<ServerType, () => Promise<{ readonly driver: Driver }>>> = {
  sqlserver: () => import('./sqlserver/driver'),
  postgres: () => import('./postgres/driver'),
  mysql: () => import('./mysql/driver'),
  trino: () => import('./trino/driver'),
  odbc: () => import('./odbc/driver'),
};

/** Long enough for the next dataflow or lookup of a job, and too short for a firewall to forget the connection. */
const IDLE_MILLISECONDS = 2000;

/** The connections of one run that are not in use. */
export class ConnectionPool {
  private readonly idle = new Map<ServerConnection, { readonly key: string; readonly timer: NodeJS.Timeout }>();

  constructor(private readonly supervision: Supervision) {}

  async open(
    settings: ServerSettings,
    purpose: 'flow' | 'user',
    supervision = this.supervision,
  ): Promise<ServerConnection> {
    const { driver } = await DRIVERS[settings.type]();
    return ServerConnection.open(driver, settings, purpose, supervision);
  }

  /** One to tidy up with, which a cancelled run has to do too. */
  openToEnd(settings: ServerSettings): Promise<ServerConnection> {
    return this.open(settings, 'flow', {});
  }

  /** One for Rowline's own SQL. */
  async take(settings: ServerSettings): Promise<ServerConnection> {
    const key = keyOf(settings);
    const [connection] = [...this.idle].find(([, each]) => each.key === key) ?? [];
    return connection ? this.removed(connection) : this.open(settings, 'flow');
  }

  /** It has to be as it was when it was taken. */
  give(connection: ServerConnection, settings: ServerSettings): void {
    const timer = setTimeout(() => void this.removed(connection).close(), IDLE_MILLISECONDS);
    this.idle.set(connection, { key: keyOf(settings), timer });
  }

  async close(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((connection) => this.removed(connection).close()));
  }

  private removed(connection: ServerConnection): ServerConnection {
    clearTimeout(this.idle.get(connection)?.timer);
    this.idle.delete(connection);
    return connection;
  }
}

function keyOf(settings: ServerSettings): string {
  return JSON.stringify(settings);
}
