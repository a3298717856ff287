import type { Report } from './diagnostics';
import { nameKey } from './names';
import type { Span } from './place';
import { variableNamesIn } from './words';
import type { YamlNode } from './yaml-tree';

/** The variables, in lower case, that the values below a node name. Keys declare them, and so do not count. */
export function variablesNamedIn(node: YamlNode, names = new Set<string>()): Set<string> {
  if (node.kind === 'list') for (const item of node.items) variablesNamedIn(item, names);
  else if (node.kind === 'map') for (const { value } of node.entries) variablesNamedIn(value, names);
  else if (node.value.includes('$')) for (const [name] of variableNamesIn(node.value)) names.add(nameKey(name));
  return names;
}

export function reportUnusedVariable(name: string, span: Span, report: Report): void {
  report('unused-variable', span, `Nothing uses ${name}. Use it where it is meant, or remove it.`);
}
