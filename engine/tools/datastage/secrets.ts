import { refuse } from './findings';

const SECRET_NAME = /passw(or)?d|passphrase|(^|_|db)pass$|pwd|secret|token$|credential/i;
/** Each is known by what stands before it. A parameter in its place is none. */
const PASSWORDS = [
  /(?<=\{iisenc\})[\w+/=]+/g,
  /(?<=(?:password|passwd|pwd)\s{0,9}[=:]\s{0,9}|identified by )(?!['"]?[#:?])(?:'[^']*'|"[^"]*"|[^\s;,}]+)/gi,
  // As in scott/tiger@host and ftp://scott:tiger@host.
  /(?<=[\s:]\w{1,40}\/|:\/\/\w{1,40}:)[^\s/@#]{1,99}(?=@)/g,
];

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** For what people read. */
export function withoutSecrets(text: string): string {
  return PASSWORDS.reduce((own, pattern) => own.replace(pattern, '***'), text);
}

/** For what is run, and would mean something else with a mask in it. */
export function requireNoSecret(text: string): string {
  return withoutSecrets(text) === text
    ? text
    : refuse('It seems to hold a password, which is not copied. Take that from get_env.');
}
