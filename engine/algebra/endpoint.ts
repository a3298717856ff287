import type { Password } from './password';

/** How to ask a REST or OData service for its rows. */
export interface Endpoint {
  readonly token?: Password;
  readonly login?: { readonly user: string; readonly password: Password };
  readonly headers: readonly { readonly name: string; readonly value: Password }[];
  readonly paging: Paging;
  readonly retries: number;
  readonly timeoutSeconds: number;
}

/** `at` are the keys that lead to a value in each page. Without them, links are looked for where they usually are. */
export type Paging =
  | { readonly by: 'link'; readonly at?: readonly string[] }
  | { readonly by: 'cursor'; readonly at: readonly string[]; readonly parameter: string }
  | { readonly by: 'page' | 'offset'; readonly parameter: string };
