import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { iconv } from '../../engine/algebra/encodings';
import { failureOf } from '../../engine/algebra/failure';

export const MOST_BODY_BYTES = 4_000_000;
export const JSON_TYPE = 'application/json; charset=utf-8';

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly type: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** A request that is not served, with the status that says why. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: Answer['headers'],
  ) {
    super(message);
  }
}

export function json(status: number, value: unknown, headers?: Answer['headers']): Answer {
  return { status, body: `${JSON.stringify(value, undefined, 2)}\n`, type: JSON_TYPE, headers };
}

export function mediaTypeOf({ headers }: IncomingMessage): string {
  return (headers['content-type'] ?? '').replace(/\s*;.*/, '').toLowerCase();
}

export function requireMethod({ method }: IncomingMessage, ...allowed: string[]): void {
  if (!allowed.includes(method ?? ''))
    throw new Refusal(405, `This address takes ${allowed.join(' or ')}.`, { allow: allowed.join(', ') });
}

/** A web page cannot send this type to another origin without asking first. */
export function requireJson(request: IncomingMessage): void {
  requireMethod(request, 'POST');
  if (mediaTypeOf(request) !== 'application/json')
    throw new Refusal(415, 'Send the header `Content-Type: application/json`.');
}

/** A failure of the work is the caller's to mend. */
export async function refusing<T>(status: number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const failure = failureOf(error);
    throw failure ? new Refusal(status, failure.message) : error;
  }
}

export function bodyOf(request: IncomingMessage): Promise<string> {
  const [, charset = 'utf-8'] = /;\s*charset="?([^";\s]+)/i.exec(request.headers['content-type'] ?? '') ?? [];
  const tooLarge = (): Refusal =>
    new Refusal(413, `A request may have ${MOST_BODY_BYTES.toLocaleString('en')} bytes.`, { connection: 'close' });
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MOST_BODY_BYTES) throw tooLarge();
    if (!iconv.encodingExists(charset) || request.headers['content-encoding'])
      throw new Refusal(415, 'Send the request in utf-8, and not packed.');
    const pieces: Buffer[] = [];
    let size = 0;
    request.on('data', (piece: Buffer) =>
      (size += piece.length) > MOST_BODY_BYTES ? reject(tooLarge()) : pieces.push(piece),
    );
    request.on('error', () => reject(new Refusal(400, 'The request was cut off.')));
    request.on('end', () => {
      const bytes = Buffer.concat(pieces);
      const text = iconv.decode(bytes, charset);
      if (text.includes('\uFFFD') && !isUtf8(bytes)) reject(new Refusal(400, `The request is not ${charset} text.`));
      else resolve(text);
    });
  });
}
