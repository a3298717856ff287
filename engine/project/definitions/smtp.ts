import { defaulted, optional, record, required, type Values } from '../../syntax/schema';
import { choice, description, name, path, wholeNumber } from '../../syntax/values';

export const smtpKeys = {
  host: required(path, 'The mail server. `[$$P]` is filled in.'),
  port: optional(wholeNumber, 'Its port. By default 465 with `tls`, and otherwise 587, or 25 with `none`.'),
  security: defaulted(
    choice('starttls', 'tls', 'none'),
    'starttls',
    "How the connection is encrypted. The server's certificate is verified.",
  ),
  from: required(path, "The sender's address."),
  user: optional(path, 'The name to log in with.'),
  password: optional(
    record({ env: required(name, 'The environment variable that holds it.') }),
    "The user's password.",
  ),
  description,
};

export type SmtpOptions = Values<typeof smtpKeys>;
