import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Failure } from '../../engine/algebra/failure';
import { isLoopback } from '../../engine/syntax/hosts';
import { Refusal } from './http';

export const TOKEN_VARIABLE = 'ROWLINE_SERVE_TOKEN';
const LEAST_TOKEN_CHARACTERS = 16;

/** Gives what refuses the requests that a server at this address must not serve. */
export function guardFor(
  host: string,
  token: string | undefined,
): (request: IncomingMessage, isPublic: boolean) => void {
  if (token === undefined && !isLoopback(host))
    throw new Failure(
      'execution',
      `Other machines can reach ${host}, so the server needs a token. Put one in ${TOKEN_VARIABLE}.`,
    );
  if (token !== undefined && token.length < LEAST_TOKEN_CHARACTERS)
    throw new Failure(
      'execution',
      `The token in ${TOKEN_VARIABLE} needs at least ${LEAST_TOKEN_CHARACTERS} characters.`,
    );
  const wanted = token === undefined ? undefined : digest(token);
  return ({ headers }, isPublic) => {
    const { origin, host: own = '', authorization = '' } = headers;
    if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== own)
      throw new Refusal(403, 'A web page of another origin cannot call this server.');
    // A page's own name can be made to lead to this machine.
    if (!wanted && !isLoopback(own.replace(/:\d+$/, '')))
      throw new Refusal(403, 'Without a token, this server answers only as localhost.');
    if (wanted && !isPublic && !timingSafeEqual(wanted, digest(/^Bearer (.*)$/i.exec(authorization)?.[1] ?? '')))
      throw new Refusal(401, 'Send the header `Authorization: Bearer TOKEN`.', { 'www-authenticate': 'Bearer' });
  };
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
