import { Failure } from '../../algebra/failure';
import { isLoopback } from '../../syntax/hosts';

const TIMEOUT_SECONDS = 10;

/** A message names only the server, since the rest of the address may be a key. */
export async function post(address: string, body: object, token?: string): Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Failure('connection', 'The address has to start with https:// or http://, and hold no login.');
  if (token !== undefined && /[^ -~]/.test(token))
    throw new Failure('connection', 'The token has a character that is not ASCII.');
  if (token !== undefined && url.protocol === 'http:' && !isLoopback(url.hostname))
    throw new Failure('connection', `A secret would go to ${url.host} unencrypted. Use https.`);
  const headers = {
    'content-type': 'application/json',
    ...(token !== undefined && { authorization: `Bearer ${token}` }),
  };
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    redirect: 'manual',
    signal,
  }).catch(({ cause }: Error) => {
    const problem = signal.aborted
      ? `did not answer within ${TIMEOUT_SECONDS} seconds`
      : `cannot be reached (${(cause as NodeJS.ErrnoException | undefined)?.code})`;
    throw new Failure('connection', `${url.origin} ${problem}.`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new Failure('connection', `${url.origin} answered ${response.status}.`);
}
