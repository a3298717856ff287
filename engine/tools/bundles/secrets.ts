import { Failure } from '../../algebra/failure';
import { edited, type Edit } from '../../editor/edits';
import { PROJECT_FILE } from '../../project/object-files';
import type { Project } from '../../project/project';
import { looksSecret } from '../../project/secrets';
import { placeText } from '../../workspace/run-events';
import type { YamlEntry, YamlNode } from '../../syntax/yaml-tree';

const IN_TEXT = /(?<![\w$])(pwd|password|token|api_?key|secret|sig)=(?![[{]\$)[^;&\s]|:\/\/[^/\s:@]+:[^/\s@]+@/i;
const SECRET_HEADER = /authorization|cookie|key/i;

/**
 * The file's text, in which a password that is written out is an environment variable, and a parameter that looks like a
 * secret is empty. One in the middle of an address cannot be taken out, and is an error.
 */
export function withoutSecrets(project: Project, file: string, say: (note: string) => void): string {
  const { sources } = project;
  const owner = sources.objectIn(file)?.name ?? 'ROWLINE';
  const edits = new Map<number, Edit>();
  const visit = (node: YamlNode, keys: readonly string[]): void => {
    if (node.kind === 'list') node.items.forEach((item) => visit(item, keys));
    for (const entry of node.kind === 'map' ? node.entries : []) {
      const replacement = replacementOf(entry, keys);
      const [{ span }, own] = [entry.value, [...keys, entry.key.value]];
      if (replacement && !edits.has(span.start))
        say(`${placeText(project.positionOf({ file, span }))}: ${replacement.note}`);
      if (replacement) edits.set(span.start, edits.get(span.start) ?? { span, text: replacement.text });
      else visit(entry.value, own);
    }
  };
  const replacementOf = (
    { key: { value: key }, value }: YamlEntry,
    keys: readonly string[],
  ): { text: string; note: string } | undefined => {
    const parent = keys.at(-1) ?? '';
    if (
      value.kind !== 'text' ||
      value.value === '' ||
      keys.some((each) => /^(columns|select|add|substitute|cases)$/.test(each))
    )
      return undefined;
    if (/^(url|webhook|connection|\$\$.*)$/.test(key) && IN_TEXT.test(value.value))
      throw new Failure(
        'execution',
        `This '${key}' seems to hold a secret. Give that with \`{ env: NAME }\`, or with --set.`,
        { file, span: value.span },
      );
    const isAddress = key === 'webhook' && !value.value.includes('[$');
    if (
      key === 'password' ||
      key === 'token' ||
      isAddress ||
      (parent === 'headers' && (looksSecret(key) || SECRET_HEADER.test(key)))
    ) {
      const name = [owner, ...keys.filter((each) => !/^(configurations|steps|headers)$/.test(each)), key]
        .join('_')
        .replace(/\W+/g, '_')
        .toUpperCase();
      return { text: `{ env: ${name} }`, note: `The ${key} is left out. Set ${name} where the bundle runs.` };
    }
    const variable =
      key === 'default' ? parent : parent === 'set' || (parent === 'parameters' && file === PROJECT_FILE) ? key : '';
    const isWritten = key !== 'default' || !/^\s*\w+\s*\(|^\s*\$/.test(value.value);
    if (!variable.startsWith('$') || !looksSecret(variable) || !isWritten) return undefined;
    return {
      text: key === 'default' ? '"null"' : "''",
      note: `The value of ${variable} is left out. Give it with --set.`,
    };
  };
  visit(sources.tree(file).root, []);
  return edited(sources.text(file), [...edits.values()]);
}
