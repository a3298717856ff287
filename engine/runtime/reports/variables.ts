import type { Runnable } from '../../algebra/program';
import { partsOf } from '../../algebra/scalar';
import { allSettingsOf } from '../../project/definitions/datastore';
import type { Project } from '../../project/project';
import { looksSecret } from '../../project/secrets';
import { sameName } from '../../syntax/names';
import type { KeptVariable } from '../../workspace/run-events';
import type { Frame } from '../frame';

/** The values that a run starts with, but for those that may be secrets. */
export function keptVariables({ variables }: Runnable, frame: Frame, { sources }: Project): KeptVariable[] {
  const connections = sources
    .all('datastore')
    .flatMap((object) => sources.definition('datastore', object).value ?? [])
    .flatMap(allSettingsOf)
    .flatMap(({ connection }) => connection?.value ?? []);
  const hidden = [
    ...(sources.settings.value?.history?.hide ?? []),
    ...connections.flatMap((part) => (typeof part === 'string' ? [] : part.name)),
  ];
  const isHidden = (name: string): boolean =>
    looksSecret(name) || hidden.some((each) => sameName(each.replace(/^\$?/, '$$'), name));
  return variables.map(({ name, initial }) => {
    const parts = initial ? partsOf(initial) : [];
    if (parts.some((part) => part.kind === 'outside' || (part.kind === 'variable' && isHidden(part.name))))
      hidden.push(name);
    return isHidden(name) ? { name } : { name, value: frame.valueOf(name) };
  });
}
