import type { Password } from '../algebra/password';
import { mapped, optional, record, shortOrLong, type Schema } from '../syntax/schema';
import { name, secretName } from '../syntax/values';

/** Says where a secret is kept. */
export const keptSecret: Schema<Password> = mapped(
  record(
    {
      env: optional(name, 'The environment variable that holds it.'),
      secret: optional(
        secretName,
        "Its name in VS Code's secret storage. Elsewhere, the environment variable of that name.",
      ),
    },
    [['env'], ['secret']],
  ),
  ({ env, secret }, span, report) => {
    if (!env === !secret)
      report(env ? 'conflicting-keys' : 'missing-key', span, "A password has either 'env' or 'secret'.");
    return env ? { env: env.value } : secret && { secret: secret.value };
  },
);

export const password: Schema<Password> = shortOrLong<Password>(
  mapped(name, ({ value: literal }, span, report) => {
    report(
      'literal-password',
      span,
      'Whoever can read this file or its history knows the password. Write `{ env: NAME }`, and set that variable.',
    );
    return { literal };
  }),
  keptSecret,
);
