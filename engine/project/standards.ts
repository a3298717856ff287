import type { Diagnostic, Report } from '../syntax/diagnostics';
import { isLoopback } from '../syntax/hosts';
import { namePattern, type NamePattern } from '../syntax/name-patterns';
import { nameKey } from '../syntax/names';
import type { Span } from '../syntax/place';
import { textOfKey, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import { PRESETS, type NamedThing } from './definitions/standards';
import { substitutionsOf } from './entities';
import { sameJson } from './memo';
import { PROJECT_FILE, START } from './object-files';
import type { Sources } from './sources';

interface Standards {
  readonly patterns: Readonly<Record<string, string | undefined>>;
  readonly severity: Readonly<Record<string, 'error' | 'warning' | 'off' | undefined>>;
}

/** A name that does not fit its pattern. That of an object has no span of its own. */
export interface Misnomer {
  readonly name: string;
  readonly span: Span;
  readonly what: string;
  readonly pattern: NamePattern;
}

const ABSOLUTE = /^([\\/]|[a-z]:[\\/])/i;

/** They are remembered by their content, so that another edit of the project file checks nothing again. */
function standardsOf(sources: Sources): Standards {
  const compute = (): Standards => {
    const { preset, names = [], steps = [], severity = [] } = sources.settings.value?.standards ?? {};
    const given = (key: 'names' | 'steps', own: typeof names): [string, string][] =>
      [
        ...Object.entries(preset ? PRESETS[preset][key] : {}),
        ...own.map(({ name, value }) => [name, value.text] as const),
      ].map(([name, text]) => [`${key} ${name}`, text]);
    return {
      patterns: Object.fromEntries([...given('names', names), ...given('steps', steps)]),
      severity: Object.fromEntries(severity.map(({ name, value }) => [name, value])),
    };
  };
  return sources.memo.get('standards', '', compute, sameJson);
}

export function withSeverities(sources: Sources, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.flatMap((each) => {
    const severity = each.severity === 'warning' ? (standardsOf(sources).severity[each.code] ?? 'warning') : 'error';
    return severity === 'off' ? [] : [severity === each.severity ? each : { ...each, severity }];
  });
}

export function reportStandards(sources: Sources, file: string, report: Report): void {
  for (const { name, span, what, pattern } of misnomersIn(sources, file))
    report('naming', span, `The ${what} '${name}' does not fit the pattern ${pattern.text}.`);
  const [object, { root }] = [sources.objectIn(file), sources.tree(file)];
  const steps = object ? sources.steps(object).map(({ value }) => value) : [];
  const settings = file === PROJECT_FILE ? [valueOfKey(root, 'smtp')] : object?.kind === 'datastore' ? [root] : [];
  for (const node of [...steps, ...settings]) reportPlaces(node, report);
}

export function misnomersIn(sources: Sources, file: string): Misnomer[] {
  const { patterns } = standardsOf(sources);
  if (Object.keys(patterns).length === 0) return [];
  const object = sources.objectIn(file);
  const judged = (key: string, what: string, { name, span }: { name: string; span: Span }): Misnomer[] => {
    const pattern = namePattern(patterns[key] ?? '');
    return pattern && !pattern.regex.test(name) ? [{ name, span, what, pattern }] : [];
  };
  const named = (kind: NamedThing, what: string, all: readonly { name: string; span: Span }[] = []): Misnomer[] =>
    all.flatMap((each) => judged(`names ${kind}`, what, each));
  if (file === PROJECT_FILE)
    return named(
      'substitution',
      'parameter',
      substitutionsOf(sources).map(({ name, place }) => ({ name, span: place.span })),
    );
  if (!object) return [];
  const { kind } = object;
  const { parameters, variables } = sources.declarations(object) ?? {};
  return [
    ...named(kind, kind, [{ name: kind === 'table' ? object.name.replace(/.*\./, '') : object.name, span: START }]),
    ...named('parameter', 'parameter', parameters),
    ...named(kind === 'job' ? 'global' : 'local', 'variable', variables),
    ...sources
      .steps(object)
      .flatMap((step) => judged(`steps ${nameKey(textOfKey(step.value, 'type')?.value ?? '')}`, 'step', step)),
  ];
}

function reportPlaces(node: YamlNode | undefined, report: Report): void {
  const [host, url] = [textOfKey(node, 'host'), textOfKey(node, 'url')];
  const machine = host?.value ?? /^https?:\/\/([^/?#]+)/i.exec(url?.value ?? '')?.[1];
  const span = (host ?? url)?.span;
  if (machine && span && !machine.includes('[$') && !isLoopback(machine.replace(/(?<!:):\d+$|\\.*/, '')))
    report(
      'hard-coded-host',
      span,
      'This host is the same in every configuration. Put it into a substitution parameter.',
    );
  for (const path of ['file', 'path', 'sample'].flatMap((key) => textOfKey(node, key) ?? []))
    if (ABSOLUTE.test(path.value))
      report(
        'absolute-path',
        path.span,
        'This path holds for one machine. Start it with a substitution parameter, or at the project folder.',
      );
}
