import { Refusal } from '../../editor/changes';
import { entryLines, itemLines, yamlOf } from '../../editor/yaml-text';
import { ignoreReports } from '../../syntax/diagnostics';
import { parseYaml } from '../../syntax/yaml';
import type { YamlNode } from '../../syntax/yaml-tree';
import { Members } from '../rewrite/members';

export interface Pasted {
  /** A step of a job has none. */
  readonly name: string;
  readonly node: YamlNode;
  /** As they were written, with comments and quotes. */
  readonly lines: readonly string[];
}

/** The steps of a dataflow are a mapping, and those of a job a list. */
export function readClipboard(text: string, kind: 'map' | 'list'): Pasted[] {
  const { root, wellFormed, aliased } = parseYaml(text, ignoreReports);
  const members = wellFormed && root.kind === kind ? new Members(text, root) : undefined;
  if (!members?.spans.length || root.kind === 'text') {
    const what = kind === 'map' ? 'dataflow' : 'job';
    throw new Refusal(`The clipboard holds no steps of a ${what}. Copy some in a diagram, or in the text.`);
  }
  const isAsWritten = !members.isFlow && aliased.length === 0;
  const named =
    root.kind === 'map'
      ? root.entries.map(({ key, value }) => ({ name: key.value, node: value }))
      : root.items.map((node) => ({ name: '', node }));
  return named.map(({ name, node }, at) => {
    const anew = (): string[] => (kind === 'map' ? entryLines(name, yamlOf(node)) : itemLines(yamlOf(node)));
    return { name, node, lines: isAsWritten ? members.linesOf(at) : anew() };
  });
}
