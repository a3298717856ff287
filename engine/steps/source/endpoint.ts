import type { Endpoint, Paging } from '../../algebra/endpoint';
import type { Password } from '../../algebra/password';
import type { Format } from '../../algebra/storage';
import { keptSecret, password } from '../../expressions/password';
import { defaulted, mapOf, mapped, optional, record, shortOrLong, type Values } from '../../syntax/schema';
import { path, text, wholeNumber } from '../../syntax/values';
import { refuseKeys, type Step } from '../step';

const MOST_RETRIES = 20;

const paging = mapped(
  record(
    {
      next: optional(text, "The keys that lead to the next page's address in each page, such as `links/next`."),
      cursor: optional(text, 'The keys that lead to a value in each page, which asks for the next.'),
      parameter: optional(text, 'With `cursor`: the query parameter that takes it.'),
      page: optional(text, 'The query parameter that numbers the pages, from its value in `url` or from 1.'),
      offset: optional(text, 'The query parameter that says how many rows to pass over, such as `$skip`.'),
    },
    [['next'], ['cursor', 'parameter'], ['page'], ['offset']],
  ),
  ({ next, cursor, parameter, page, offset }, span, report): Paging | undefined => {
    if ([next, cursor, page, offset].filter(Boolean).length !== 1 || !cursor !== !parameter) {
      report('conflicting-keys', span, "Paging goes by one of 'next', 'cursor' with 'parameter', 'page' and 'offset'.");
      return undefined;
    }
    if (cursor && parameter) return { by: 'cursor', at: cursor.split('/'), parameter };
    return next
      ? { by: 'link', at: next.split('/') }
      : { by: page ? 'page' : 'offset', parameter: page ?? offset ?? '' };
  },
);

export const endpointKeys = {
  url: optional(path, 'A REST or OData address whose pages are read as files of the `format`.'),
  token: optional(password, 'With `url`: a bearer token, as `{ env: NAME }` or `{ secret: NAME }`.'),
  user: optional(text, 'With `url`: the user of a basic login.'),
  password: optional(password, 'With `url`: its password.'),
  headers: defaulted(
    mapOf(
      shortOrLong<Password>(
        mapped(text, (literal) => ({ literal })),
        keptSecret,
      ),
    ),
    [],
    'With `url`: more headers. A value is text, `{ env: NAME }` or `{ secret: NAME }`.',
  ),
  paging: optional(
    paging,
    "With `url`: how to get the next page. By default OData's next link and the `Link` header are followed.",
  ),
  retries: defaulted(wholeNumber, 4, 'With `url`: how often a page is asked for again after a fault that may pass.'),
  timeout: defaulted(wholeNumber, 60, 'With `url`: the seconds that one page may take.'),
};

export function endpointOf(options: Values<typeof endpointKeys>, format: Format, step: Step): Endpoint {
  const { token, user, password, headers, paging = { by: 'link' }, retries, timeout, keySpans } = options;
  const spanOf = (key: keyof typeof endpointKeys): Step['site']['span'] => keySpans[key] ?? step.site.span;
  if (token) refuseKeys(options, ['user', 'password'], "cannot stand beside 'token'", step);
  else if (!user !== !password)
    step.report('missing-key', spanOf(user ? 'user' : 'password'), "A login has 'user' and 'password'.");
  if (format.type !== 'json' && 'at' in paging)
    refuseKeys(options, ['paging'], 'looks into a page, and so needs a format of the type json', step);
  if (retries > MOST_RETRIES)
    step.report('bad-value', spanOf('retries'), `A page is tried again at most ${MOST_RETRIES} times.`);
  if (timeout < 1 || timeout > 86_400)
    step.report('bad-value', spanOf('timeout'), 'The timeout is from 1 second to a day.');
  for (const { name, span } of headers)
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      step.report('bad-value', span, `'${name}' cannot be the name of a header.`);
  return {
    token,
    login: user && password ? { user, password } : undefined,
    headers,
    paging,
    retries,
    timeoutSeconds: timeout,
  };
}
