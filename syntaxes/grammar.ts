import { TYPE_WORDS } from '../engine/algebra/type-names';
import { READERS } from '../engine/project/definitions';
import { STEP_TYPES } from '../engine/steps';
import type { Fields, Shape } from '../engine/syntax/schema';

interface Rule {
  readonly name?: string;
  readonly contentName?: string;
  readonly include?: string;
  readonly match?: string;
  readonly begin?: string;
  readonly end?: string;
  readonly while?: string;
  readonly captures?: Captures;
  readonly beginCaptures?: Captures;
  readonly patterns?: readonly Rule[];
}
type Captures = Record<number, Rule>;

const r = String.raw;
const NEVER = '(?!)';
const KEY = { name: 'entity.name.tag.rowline' };
const PUNCTUATION = { name: 'punctuation.separator.rowline' };
const WORD = r`[\p{L}_][\p{L}\p{M}\p{N}_]*`;
const ANY_KEY = r`"[^"]*"|'[^']*'|[^\s"'#\[\]{},|>-][^:#]*?`;
const ANY_FLOW_KEY = r`"[^"]*"|'[^']*'|[^\s"'#\[\]{},][^:#\[\]{},]*?`;

/** The TextMate grammar. Which keys hold expressions comes from the schemas, so a new key is coloured by itself. */
export function grammar(): object {
  const fields = [...Object.values(READERS), ...STEP_TYPES].flatMap(({ keys }) => fieldsBelow(keys));
  const keysThat = (test: (shape: Shape) => boolean): string =>
    [...new Set(fields.filter(([, shape]) => test(shape)).map(([key]) => key))].sort().join('|');
  const codeKeys = keysThat(isCode);
  const mappingKeys = keysThat(isMappingToCode);
  const repository: Record<string, Rule[]> = {
    yaml: [
      ...use('comment'),
      ...blockEntry(codeKeys, use('code')),
      ...blockEntry(mappingKeys, use('mapping')),
      ...blockEntry(ANY_KEY, [blockText({ contentName: 'string.unquoted.block.rowline' }), ...use('yaml')]),
      { match: r`-(?=\s)`, ...PUNCTUATION },
      ...use('collection'),
      ...scalars(r`\s*(?:\s#|$)`),
    ],
    collection: [
      enclosed('{', '}', [
        flowEntry(codeKeys, use('flow-code')),
        flowEntry(mappingKeys, use('flow-mapping')),
        flowEntry(ANY_FLOW_KEY, use('flow-yaml')),
      ]),
      enclosed('[', ']', use('flow-yaml')),
    ],
    'flow-yaml': [...use('comment', 'collection'), ...scalars(r`\s*(?:\s#|$|[,\]}])`)],
    mapping: [...use('comment'), ...blockEntry(ANY_KEY, use('code')), ...use('flow-mapping')],
    'flow-mapping': [enclosed('{', '}', [flowEntry(ANY_FLOW_KEY, use('flow-code'))]), ...use('flow-code')],
    code: [
      blockText({ patterns: use('expression') }),
      { begin: r`^\s*(-)\s+`, beginCaptures: { 1: PUNCTUATION }, end: '$', patterns: use('code') },
      quotedCode(r`\G\s*`),
      enclosed('[', ']', use('flow-code')),
      ...use('expression'),
    ],
    'flow-code': [quotedCode(r`(?:\G|(?<=,))\s*`), enclosed('[', ']', use('flow-code')), ...use('expression')],
    expression: [{ match: '"[^"]*"', name: 'variable.other.column.rowline' }, text("'"), ...use('tokens')],
    tokens: TOKENS,
    comment: [{ match: r`(?<!\S)#.*`, name: 'comment.line.number-sign.rowline' }],
    insertion: [{ match: r`\[\$\$?${WORD}\]|\{\$\$?${WORD}\}`, name: 'variable.other.insertion.rowline' }],
  };
  return {
    name: 'Rowline',
    scopeName: 'source.rowline',
    patterns: use('yaml'),
    repository: Object.fromEntries(Object.entries(repository).map(([name, patterns]) => [name, { patterns }])),
  };
}

const TOKENS: Rule[] = [
  { match: '#.*', name: 'comment.line.number-sign.rowline' },
  { match: r`\$\$?${WORD}`, name: 'variable.other.readwrite.rowline' },
  { match: r`(?i)\b(?:if|else|while|begin|end|try|catch|return)\b`, name: 'keyword.control.rowline' },
  { match: r`(?i)\b(?:and|or|not|is|in|like|between|asc|desc)\b`, name: 'keyword.other.operator.rowline' },
  { match: r`(?i)\b(?:null|true|false)\b`, name: 'constant.language.rowline' },
  { match: r`${WORD}(?=\s*\()`, name: 'support.function.rowline' },
  { match: r`${WORD}(?=\.)`, name: 'entity.name.type.step.rowline' },
  { match: WORD, name: 'variable.other.column.rowline' },
  { match: r`(?i)(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?`, name: 'constant.numeric.rowline' },
  { match: r`\|\||[-+*/%=<>!]`, name: 'keyword.operator.rowline' },
];

function fieldsBelow(fields: Fields): [string, Shape][] {
  const below = (shape: Shape): [string, Shape][] =>
    'label' in shape
      ? []
      : shape.kind === 'record'
        ? fieldsBelow(shape.fields)
        : [shape.of].flat().flatMap((each) => below(each.shape));
  return Object.entries(fields).flatMap(([key, { schema }]) => [
    [key, schema.shape] as [string, Shape],
    ...below(schema.shape),
  ]);
}

function isCode(shape: Shape): boolean {
  return shape.kind === 'list'
    ? isCode(shape.of.shape)
    : shape.kind === 'value' && ['expression', 'ordering', 'script'].includes(shape.syntax ?? '');
}

function isMappingToCode(shape: Shape): boolean {
  return shape.kind === 'either'
    ? shape.of.some((each) => isMappingToCode(each.shape))
    : shape.kind === 'map' && isCode(shape.of.shape);
}

function use(...names: string[]): Rule[] {
  return names.map((name) => ({ include: `#${name}` }));
}

/** An entry lasts while lines are indented below its key, so nothing half written spills into the next one. */
function blockEntry(keys: string, patterns: Rule[]): Rule[] {
  const key = r`(${keys})\s*(:)(?=\s|$)`;
  const below = (indent: string): string => r`^(?=${indent}[ -]|\s*(?:#|$))`;
  return [
    { begin: `^( *)${key}`, while: below(r`\1`), beginCaptures: { 2: KEY, 3: PUNCTUATION }, patterns },
    {
      begin: `^( *)(-)( +)${key}`,
      while: below(r`\1 \3`),
      beginCaptures: { 2: PUNCTUATION, 4: KEY, 5: PUNCTUATION },
      patterns,
    },
  ];
}

function flowEntry(keys: string, patterns: Rule[]): Rule {
  return {
    begin: r`(${keys})\s*(:)(?=[\s,}])`,
    end: r`(?=[,\]}])`,
    beginCaptures: { 1: KEY, 2: PUNCTUATION },
    patterns,
  };
}

function enclosed(open: string, close: string, patterns: Rule[]): Rule {
  return { begin: `\\${open}`, end: `\\${close}`, patterns: [...use('comment'), ...patterns] };
}

/** It ends with the entry that it is the value of. */
function blockText(content: Rule): Rule {
  return {
    begin: r`(?<=:)\s+([|>][-+\d]*)(?=\s*(?:#|$))`,
    beginCaptures: { 1: { name: 'keyword.control.block.rowline' } },
    end: NEVER,
    ...content,
  };
}

/** Double quotes around a whole value are YAML's. */
function quotedCode(start: string): Rule {
  return {
    begin: `${start}"`,
    end: '"',
    patterns: [{ match: r`\\.` }, text(`'|(?=")`), { match: '#' }, ...use('tokens')],
  };
}

function text(end: string): Rule {
  const escape = { match: r`''|\\['"\\]`, name: 'constant.character.escape.rowline' };
  return {
    begin: "'",
    end: `(?!'')(?:${end})`,
    name: 'string.quoted.single.rowline',
    patterns: [escape, ...use('insertion')],
  };
}

function scalars(end: string): Rule[] {
  const whole = (pattern: string, name: string): Rule => ({ match: `(?i)(?:${pattern})(?=${end})`, name });
  const type = r`(?:${TYPE_WORDS.join('|')})(?:\([\d, ]+\))?`;
  return [
    whole('true|false', 'constant.language.rowline'),
    whole(r`\d+`, 'constant.numeric.rowline'),
    whole(`${type}|"${type}"`, 'support.type.rowline'),
    {
      begin: '"',
      end: '"',
      name: 'string.quoted.double.rowline',
      patterns: [{ match: r`\\.`, name: 'constant.character.escape.rowline' }, ...use('insertion')],
    },
    text("'"),
    { begin: r`(?=[^\s,\]}])`, end: `(?=${end})`, name: 'string.unquoted.rowline', patterns: use('insertion') },
  ];
}
