import { readFileSync } from 'node:fs';
import type { ServerSettings } from './driver';

export interface TlsOptions {
  readonly rejectUnauthorized: boolean;
  readonly ca?: string;
}

/** Undefined where TLS is off. */
export function tlsOf({ tls, certificate }: ServerSettings): TlsOptions | undefined {
  if (tls === 'off') return undefined;
  return {
    rejectUnauthorized: tls === 'verify',
    ...(certificate !== undefined && { ca: readFileSync(certificate, 'utf8') }),
  };
}

/** Node tries each address of a host, and then has no words of its own for their errors. */
export function messageOf(error: Error): string {
  return error instanceof AggregateError && !error.message
    ? (error.errors as Error[]).map(messageOf).join(', ')
    : error.message;
}
