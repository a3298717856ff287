import { choose, holds, text } from '../../algebra/build';
import { Failure } from '../../algebra/failure';
import { converted, literal } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import type { Tally } from '../../analysis/scores';
import type { Binding } from '../../project/bindings';
import type { ObjectFile } from '../../project/object-files';
import { applied, type Rule } from '../../project/rules';
import { settingsKnownTo, sharedFrame, type Launch } from '../../runtime/launch';
import { looking } from '../../runtime/preview';
import { bindingOf, failedRowsOf, frameFor, talliesOf } from '../../runtime/quality/checking';
import { findNamed, namesOf, suggestion } from '../../syntax/names';
import { textOfKey } from '../../syntax/yaml-tree';
import { scoresOf } from '../../workspace/kept-scores';
import { DataView } from '../view-data/data-view';
import { opener } from '../view-data/opener';
import type { Drill, FailedRows, TrialResult, TypedIn } from './types';

type Warn = (message: string) => void;

const EVERYTHING = { filters: [], sort: [] };

/** A parameter that is not given has its default, or is NULL. */
export function tryRule(launch: Launch, object: ObjectFile, typed: TypedIn, onWarning?: Warn): Promise<TrialResult> {
  const rule = launch.project.compile(object).rule as Rule;
  return looking(launch, onWarning, async ({ evaluator }) => {
    const frame = sharedFrame(launch, []);
    const given = typed.map(([written, value]) => {
      const name = written.replace(/^\$?/, '$');
      const parameter = findNamed(rule.parameters, name);
      if (parameter) return { ...parameter, value };
      throw new Failure(
        'execution',
        `${rule.name} has no parameter ${name}.${suggestion(name, namesOf(rule.parameters))}`,
      );
    });
    const values = [];
    for (const { name, type, origin, fallback } of rule.parameters) {
      const own = findNamed(given, name);
      const scalar = own || !fallback ? converted(literal(own?.value ?? null, VARCHAR), type) : fallback;
      values.push({
        name,
        value: literal(await evaluator.evaluate(scalar, frame, { ...origin, label: `The value of ${name}` }), type),
      });
    }
    const { filter, expression } = applied(rule, values);
    const verdict = choose(holds(expression), text('passes'), text('fails'));
    const whole = filter ? choose(holds(filter), verdict, text('filtered out')) : verdict;
    return (await evaluator.atOnce(whole, frame, rule.site)) as TrialResult;
  });
}

/** The rows and the failures of each of its bindings. */
export function checkRule(launch: Launch, object: ObjectFile, onWarning?: Warn): Promise<Map<Binding, Tally>> {
  const { bindings = [] } = launch.project.compile(object);
  const frame = sharedFrame(
    launch,
    bindings.flatMap(({ dataflow }) => dataflow ?? []),
  );
  return looking(launch, onWarning, (session) => talliesOf(bindings, frame, session));
}

export function withFailedRows<T>(
  launch: Launch,
  binding: Binding,
  use: (view: DataView) => Promise<T>,
  onWarning?: Warn,
): Promise<T> {
  const outer = sharedFrame(launch, binding.dataflow ? [binding.dataflow] : []);
  return looking(launch, onWarning, async (session) => {
    const frame = await frameFor(binding, outer, session);
    return session.withBench((bench) =>
      use(new DataView(failedRowsOf(binding), frame, session, bench, opener(launch, session, bench))),
    );
  });
}

/** The rows that fail now, with the settings of that score. */
export function drilledRows(launch: Launch, drill: Drill): Promise<FailedRows> {
  return drilling(launch, drill, async (view, { title, rule }) => ({
    page: await view.page(EVERYTHING, 0, true),
    source: title,
    description: rule.options.description,
    expression: textOfKey(launch.project.sources.tree(rule.site.file).root, 'expression')?.value ?? '',
  }));
}

/** As CSV for a spreadsheet. Gives their number. */
export function exportDrilledRows(launch: Launch, drill: Drill, path: string): Promise<number> {
  return drilling(launch, drill, (view) => view.export(EVERYTHING, path, 'spreadsheet'));
}

function drilling<T>(launch: Launch, drill: Drill, use: (view: DataView, binding: Binding) => Promise<T>): Promise<T> {
  const { project, folder, configuration } = launch;
  const binding = bindingOf(project, project.object('rule', drill.rule), drill.binding);
  const kept = scoresOf(folder, drill.scorecard, configuration)
    .all()
    .find(({ time }) => time === drill.time);
  if (!kept) throw new Failure('execution', `${drill.scorecard} has no score of that time.`);
  const all = { project, set: [...(launch.set ?? []), ...kept.set] };
  const set = binding.dataflow ? settingsKnownTo(all, binding.dataflow) : settingsKnownTo(all);
  return withFailedRows({ ...launch, set }, binding, (view) => use(view, binding));
}
