import { defaulted, optional, required, type Values } from '../../syntax/schema';
import { choice, description, path, wholeNumber } from '../../syntax/values';
import { password } from '../../expressions/password';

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
  password: optional(password, "The user's password. One that is written out is a warning."),
  description,
};

export type SmtpOptions = Values<typeof smtpKeys>;
