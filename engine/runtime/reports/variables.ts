import type { Runnable } from '../../algebra/program';
import { partsOf } from '../../algebra/scalar';
import { allSettingsOf } from '../../project/definitions/datastore';
import type { Project } from '../../project/project';
import { looksSecret } from '../../project/secrets';
import { sameName } from '../../syntax/names';
import type { KeptVariable } from '../../workspace/run-events';
import type { Frame } from '../frame';

/** Tells the names of variables and substitution parameters that may hold secrets. */
export function hiddenNames({ sources }: Project): (name: string) => boolean {
  const connections = sources
    .all('datastore')
    .flatMap((object) => sources.definition('datastore', object).value ?? [])
    .flatMap(allSettingsOf)
    .flatMap(({ connection }) => connection?.value ?? []);
  const hidden = [
    ...(sources.settings.value?.history?.hide ?? []),
    ...connections.flatMap((part) => (typeof part === 'string' ? [] : part.name)),
  ];
  const bare = (name: string): string => name.replace(/^\$+/, '');
  return (name) => looksSecret(name) || hidden.some((each) => sameName(bare(each), bare(name)));
}

/** The values that a run starts with, but for those that may be secrets. */
export function keptVariables({ variables }: Runnable, frame: Frame, project: Project): KeptVariable[] {
  const [isSecret, hidden] = [hiddenNames(project), [] as string[]];
  const isHidden = (name: string): boolean => isSecret(name) || hidden.some((each) => sameName(each, name));
  return variables.map(({ name, initial }) => {
    const parts = initial ? partsOf(initial) : [];
    if (parts.some((part) => part.kind === 'outside' || (part.kind === 'variable' && isHidden(part.name))))
      hidden.push(name);
    return isHidden(name) ? { name } : { name, value: frame.valueOf(name) };
  });
}
