import { tokenize } from '../syntax/tokens';
import { valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import { writtenStepsIn } from './definitions/job-steps';
import { sameJson } from './memo';
import { START, type Kind, type ObjectFile } from './object-files';
import type { Sources } from './sources';

const CALLED_KINDS: readonly Kind[] = ['workflow', 'dataflow', 'container', 'function'];

/** The jobs whose globals an object can see: those that run, hold or call it, directly or through others. */
export function jobsRunning(sources: Sources, object: ObjectFile): ObjectFile[] {
  const compute = (): ObjectFile[] => {
    // Only jobs and workflows run things, so the many dataflows need not be read for that.
    const callers = callersByFile(sources, object.kind === 'dataflow' || object.kind === 'workflow');
    const reached = new Map([[object.file, object]]);
    for (const each of reached.values()) {
      if (each.kind !== 'job') for (const caller of callers.get(each.file) ?? []) reached.set(caller.file, caller);
    }
    return [...reached.values()].filter(({ kind }) => kind === 'job');
  };
  return CALLED_KINDS.includes(object.kind) ? sources.memo.get('jobs', object.file, compute, sameJson) : [];
}

/** Whether some object is too faulty to tell what it runs. */
export function hasUnknownCalls(sources: Sources): boolean {
  const compute = (): boolean => callers(sources).some((object) => calleesOf(sources, object) === undefined);
  return sources.memo.get('unknown calls', '', compute, sameJson);
}

/** Whether the one runs, holds or calls the other, directly or through others. */
export function reaches(sources: Sources, from: ObjectFile, to: ObjectFile): boolean {
  return reachedFrom(sources, from).some(({ file }) => file === to.file);
}

/** All that it runs, holds or calls, directly or through others. */
export function reachedFrom(sources: Sources, from: ObjectFile): ObjectFile[] {
  const reached = new Map<string, ObjectFile>();
  const visit = (object: ObjectFile): void =>
    calleesOf(sources, object)?.forEach((each) => reached.set(each.file, each));
  visit(from);
  for (const each of reached.values()) visit(each);
  return [...reached.values()];
}

/** Whether something that it runs is too faulty to tell what that runs in turn. */
export function isCallingUnknown(sources: Sources, from: ObjectFile): boolean {
  return reachedFrom(sources, from).some((object) => calleesOf(sources, object) === undefined);
}

/** The objects that can run, hold or call another. */
export function callers(sources: Sources): ObjectFile[] {
  return [...sources.all('runnable'), ...sources.all('container'), ...sources.all('function')];
}

function callersByFile(sources: Sources, onlyRunners: boolean): ReadonlyMap<string, readonly ObjectFile[]> {
  return sources.memo.get('callers', String(onlyRunners), () => {
    const byFile = new Map<string, ObjectFile[]>();
    for (const caller of callers(sources).filter(({ kind }) => !onlyRunners || kind === 'job' || kind === 'workflow')) {
      for (const { file } of calleesOf(sources, caller) ?? []) {
        if (!byFile.get(file)?.push(caller)) byFile.set(file, [caller]);
      }
    }
    return byFile;
  });
}

/** By the tree, which the editor's drafts share with the files. */
const calledNames = new WeakMap<YamlNode, readonly string[]>();

function calleesOf(sources: Sources, object: ObjectFile): ObjectFile[] | undefined {
  const compute = (): ObjectFile[] | undefined => {
    const { kind } = object;
    const { value, root } = sources.definition(kind, object);
    if (!value) return undefined;
    const runs =
      kind === 'job' || kind === 'workflow' ? writtenStepsIn(sources.definition(kind, object).value?.steps) : [];
    const held = sources.steps(object).map((step) => valueOfKey(step.value, 'use'));
    const called =
      sources.all('function').length > 0 ? (calledNames.get(root) ?? [...new Set(namesCalledIn(root))]) : undefined;
    if (called) calledNames.set(root, called);
    const found = [
      ...runs.map(({ run }) => run && sources.find('runnable', run.value)),
      ...held.map((use) => (use?.kind === 'text' ? sources.find('container', use.value) : undefined)),
      ...(called ?? []).map((name) => sources.find('function', name)),
    ];
    return [...new Set(found.filter((callee) => callee !== undefined))];
  };
  return sources.memo.get('callees', object.file, compute, sameJson);
}

const NO_EXPRESSIONS = ['description', 'sql', 'before', 'after', 'file', 'url', 'sample'];

/** Found without binding, because binding a function needs to know the jobs that call it. */
function namesCalledIn(node: YamlNode, names: string[] = []): string[] {
  if (node.kind === 'list') for (const item of node.items) namesCalledIn(item, names);
  else if (node.kind === 'map') {
    const isStep = valueOfKey(node, 'type') !== undefined;
    for (const { key, value } of node.entries)
      if (!isStep || !NO_EXPRESSIONS.includes(key.value)) namesCalledIn(value, names);
  } else if (node.value.includes('(')) {
    const tokens = tokenize(node.value, () => START);
    for (const [at, { kind, text }] of tokens.entries())
      if (kind === 'word' && tokens[at + 1]?.text === '(') names.push(text);
  }
  return names;
}
