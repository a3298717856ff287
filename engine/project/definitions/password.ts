import { mapped, record, required, shortOrLong, type Schema } from '../../syntax/schema';
import { name } from '../../syntax/values';

export type Password = { readonly env: string } | { readonly literal: string };

export const password: Schema<Password> = shortOrLong<Password>(
  mapped(name, ({ value: literal }, span, report) => {
    report(
      'literal-password',
      span,
      'Whoever can read this file or its history knows the password. Write `{ env: NAME }`, and set that variable.',
    );
    return { literal };
  }),
  mapped(record({ env: required(name, 'The environment variable that holds it.') }), ({ env }) => ({ env: env.value })),
);
