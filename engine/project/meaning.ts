import { stepsIn, type JobStep } from '../algebra/program';
import { nameKey } from '../syntax/names';
import { valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import type { Kind } from './object-files';
import type { Project } from './project';

/** A table or a datastore says where rows go, not which. Widening a column or mending a path must not stop a recovery. */
const NOT_PART_OF_A_STEP: readonly Kind[] = ['table', 'datastore'];

/** All that a step does, with the objects that it needs. Layout, YAML's comments and descriptions make no difference. */
export function meaningOf({ written }: JobStep, project: Project): string {
  return JSON.stringify([canonical(written.node), meaningOfFiles(written.uses, project)]);
}

/** The same for whole files. */
export function meaningOfFiles(files: readonly string[], project: Project): string {
  const { sources } = project;
  const objects = project.filesUsedBy(files).flatMap((file) => sources.index.byFile.get(file) ?? []);
  const parts = objects.filter(({ kind }) => !NOT_PART_OF_A_STEP.includes(kind));
  const texts = parts.map((object) =>
    JSON.stringify([object.kind, nameKey(object.name), canonical(sources.definition(object.kind, object).root, ROOT)]),
  );
  return texts.sort().join('\n');
}

/** What has to stay as it is for the steps inside this one to be the same steps. */
export function outlineOf(step: JobStep): string {
  if (step.kind !== 'run') return step.kind;
  // Its parameters get back the values that they had, so other arguments would have no effect.
  const args = valueOfKey(step.written.node, 'with');
  return `run ${nameKey(step.name)} ${JSON.stringify(args ? canonical(args) : [])}`;
}

export function stepAt(project: Project, objectName: string, address: string): JobStep | undefined {
  const object = project.sources.find('runnable', objectName);
  const runnable = object && project.compile(object).runnable;
  return runnable && runnable.kind !== 'dataflow'
    ? stepsIn(runnable.steps).find(({ written }) => written.address === address)
    : undefined;
}

/** Under these keys the names are the user's, and one may be `description`. */
const NAMED = ['columns', 'select', 'add', 'substitute', 'cycle', 'cases'];

const ROOT = '/';
const AROUND_A_RUN = ['schedules', 'notify'];

function canonical(node: YamlNode, parent = ''): unknown {
  if (node.kind === 'text') return node.value.trim();
  if (node.kind === 'list') return node.items.map((item) => canonical(item));
  const entries = node.entries.filter(
    ({ key, value }) =>
      (key.value !== 'description' || value.kind !== 'text' || NAMED.includes(parent)) &&
      !(parent === ROOT && AROUND_A_RUN.includes(key.value)),
  );
  return entries.map(({ key, value }) => [key.value, canonical(value, key.value)]);
}
