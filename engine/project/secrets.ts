import { entriesIn, textOfKey, valueOfKey } from '../syntax/yaml-tree';
import { allSettingsOf } from './definitions/datastore';
import type { Sources } from './sources';

/** The secrets that a project's files name. */
export function secretsOf(sources: Sources): string[] {
  const settings = sources.settings.value;
  const mail = [settings?.smtp, ...(settings?.configurations ?? []).map(({ value }) => value.smtp)];
  const datastores = sources.all('datastore').flatMap((object) => sources.definition('datastore', object).value ?? []);
  const lineage = [settings, ...(settings?.configurations ?? []).map(({ value }) => value)].map(
    (each) => each?.openlineage?.token,
  );
  const passwords = [...[...mail, ...datastores.flatMap(allSettingsOf)].map((each) => each?.password), ...lineage];
  const steps = [...sources.all('runnable'), ...sources.all('container')].flatMap((object) => sources.steps(object));
  const ofEndpoints = steps
    .filter(({ value }) => valueOfKey(value, 'url'))
    .flatMap(({ value }) => [...entriesIn(value), ...entriesIn(valueOfKey(value, 'headers'))])
    .flatMap(({ value }) => textOfKey(value, 'secret')?.value ?? []);
  return [
    ...new Set([...passwords.flatMap((each) => (each && 'secret' in each ? [each.secret] : [])), ...ofEndpoints]),
  ];
}

/** Whether a variable or a parameter of this name probably holds one. */
export function looksSecret(name: string): boolean {
  return /passw|passphrase|pwd|(?<![a-z])pass(?![a-z])|secret|token|credential|(api|access|private)_?key/i.test(name);
}

export const SECRET_WORDS = 'pwd|password|passphrase|secret|token|credentials?|(api|access|private)[_-]?key';
const SECRET_NAME = new RegExp(`(${SECRET_WORDS}|[$_]pass)$`, 'i');

/** Whether its name says that it does, as `$$Token_Table` does not. */
export function namesSecret(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The text without the logins and the queries of its URLs. */
export function withoutLogins(text: string): string {
  return text.replace(/:\/\/[^\s/]*@/g, '://').replace(/\?[^\s=?]+=\S*/g, '');
}
