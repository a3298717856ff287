export type Password = { readonly env: string } | { readonly secret: string } | { readonly literal: string };
