import { Adapter } from './adapter';
import { SECRETS_VARIABLE } from './protocol';

const secrets = JSON.parse(process.env[SECRETS_VARIABLE] ?? '[]') as [string, string][];
// Programs that a job starts inherit the environment.
delete process.env[SECRETS_VARIABLE];

const adapter = new Adapter(secrets);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => adapter.shutdown());
process.stdin.on('end', () => adapter.shutdown());
adapter.start(process.stdin, process.stdout);
