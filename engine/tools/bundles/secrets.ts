import { Failure } from '../../algebra/failure';
import { edited, type Edit } from '../../editor/edits';
import { PROJECT_FILE } from '../../project/object-files';
import type { Project } from '../../project/project';
import { looksSecret, namesSecret, SECRET_WORDS } from '../../project/secrets';
import type { YamlNode, YamlText } from '../../syntax/yaml-tree';
import { placeText } from '../../workspace/run-events';

const IN_TEXT = new RegExp(
  String.raw`(${SECRET_WORDS}|(?<![a-z])(key|sig|signature|auth|pass))\s*=\s*(?![[{]+\$)[^;&\s]|://[^/\s:@]+:(?!\[\$)[^/\s@]+@`,
  'i',
);
const SECRET_HEADER = /auth|cookie|key|token|secret|pass|sign|session/i;

/** Each is matched against a file's kind and the keys that lead to a value, one on each line. */
const LOGIN =
  /^(datastore(\nconfigurations\n.*)?|project\n(.*\n)*(smtp|openlineage)|\w+\nsteps\n.*)\n(password|token)$/;
const WEBHOOK = /^job\nnotify\nwebhook$/;
const HEADER = /^\w+\nsteps\n.*\nheaders\n(.*)$/;
const TEXT_VALUE = /(?:^project\n(?:.*\n)*parameters|\nset)\n(\$.*)$/;
const EXPRESSION_VALUE = /\nwith\n(.*)$|\n(\$.*)\ndefault$/;

/**
 * The file's text, in which a password that is written out is an environment variable. A secret that cannot be taken out
 * without changing what the job does is an error.
 */
export function withoutSecrets(project: Project, file: string, say: (note: string) => void): string {
  const { sources } = project;
  const { name: owner = 'ROWLINE', kind = file === PROJECT_FILE ? 'project' : '' } = sources.objectIn(file) ?? {};
  const edits = new Map<number, Edit>();
  for (const [keys, { value, span }] of textsIn(sources.tree(file).root, [])) {
    const [path, key = ''] = [[kind, ...keys].join('\n'), keys.at(-1)];
    const note = (text: string): void => say(`${placeText(project.positionOf({ file, span }))}: ${text}`);
    const variable = variableGiven(path, value);
    if (namesSecret(variable) || (/^(url|webhook|connection|\$\$.*)$/.test(key) && IN_TEXT.test(value)))
      throw new Failure(
        'execution',
        `This '${variable || key}' seems to hold a secret. Take it out, and give it from the environment or with --set.`,
        { file, span },
      );
    if (looksSecret(variable)) note(`The value of ${variable} is in the bundle. Make sure that it is no secret.`);
    const isSecret = LOGIN.test(path) || WEBHOOK.test(path) || SECRET_HEADER.test(HEADER.exec(path)?.[1] ?? '');
    if (!isSecret || edits.has(span.start) || (!LOGIN.test(path) && value.includes('[$'))) continue;
    const name = [owner, ...keys.filter((each) => !/^(configurations|steps|headers)$/.test(each))]
      .join('_')
      .replace(/\W+/g, '_')
      .toUpperCase();
    edits.set(span.start, { span, text: `{ env: ${name} }` });
    note(`The ${key} is left out. Set ${name} where the bundle runs.`);
  }
  return edited(sources.text(file), [...edits.values()]);
}

function textsIn(node: YamlNode, keys: readonly string[]): [readonly string[], YamlText][] {
  if (node.kind === 'text') return node.value === '' ? [] : [[keys, node]];
  if (node.kind === 'list') return node.items.flatMap((item) => textsIn(item, keys));
  return node.entries.flatMap(({ key, value }) => textsIn(value, [...keys, key.value]));
}

/** The variable or parameter whose text is written out there, if any. */
function variableGiven(path: string, value: string): string {
  const isComputed = /^\s*(\w+\s*\(|\$|(null|true|false|\d+)\s*$)/i.test(value);
  const [, ...names] = TEXT_VALUE.exec(path) ?? (isComputed ? undefined : EXPRESSION_VALUE.exec(path)) ?? [];
  return names.join('');
}
