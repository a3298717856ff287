import { Failure } from '../algebra/failure';
import type { Password } from '../algebra/password';
import type { Environment } from '../project/environment';

/** `what` says whose it is. */
export function passwordOf(password: Password, what: string, { secrets }: Environment): string {
  if ('literal' in password) return password.literal;
  const value =
    'env' in password ? process.env[password.env] : (secrets?.get(password.secret) ?? process.env[password.secret]);
  if (value !== undefined) return value;
  const problem =
    'env' in password
      ? `is to be in ${password.env}, which is not set.`
      : `is the secret ${password.secret}. Store it with Rowline: Store Secret, or set that environment variable.`;
  throw new Failure('connection', `${what} ${problem}`);
}
