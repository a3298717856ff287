import { nameKey } from '../syntax/names';
import { sameJson } from './memo';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';

/** The jobs whose globals an object can see: those that run it, directly or through workflows. */
export function jobsRunning(sources: Sources, object: ObjectFile): ObjectFile[] {
  const compute = (): ObjectFile[] => {
    const callers = callersByName(sources);
    const reached = new Set([object]);
    for (const each of reached) {
      if (each.kind !== 'job') for (const caller of callers.get(nameKey(each.name)) ?? []) reached.add(caller);
    }
    return [...reached].filter(({ kind }) => kind === 'job');
  };
  return object.kind === 'job' ? [] : sources.memo.get(`jobs ${object.file}`, compute, sameJson);
}

/** Whether some job or workflow is too faulty to tell what it runs. */
export function hasUnknownCalls(sources: Sources): boolean {
  const compute = (): boolean => sources.all('runnable').some((object) => namesRunBy(sources, object) === undefined);
  return sources.memo.get('unknown calls', compute, sameJson);
}

function callersByName(sources: Sources): ReadonlyMap<string, readonly ObjectFile[]> {
  return sources.memo.get('callers', () => {
    const callers = new Map<string, ObjectFile[]>();
    for (const caller of sources.all('runnable')) {
      for (const name of namesRunBy(sources, caller) ?? []) callers.set(name, [...(callers.get(name) ?? []), caller]);
    }
    return callers;
  });
}

function namesRunBy(sources: Sources, object: ObjectFile): string[] | undefined {
  const { kind } = object;
  if (kind !== 'job' && kind !== 'workflow') return [];
  const compute = (): string[] | undefined =>
    sources
      .definition(kind, object)
      .value?.steps.flatMap((step) => (step !== 'faulty' && step.run ? [nameKey(step.run.value)] : []));
  return sources.memo.get(`runs ${object.file}`, compute, sameJson);
}
