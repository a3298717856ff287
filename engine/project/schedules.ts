import { bindVariable } from '../expressions/bind';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { JobOptions } from './definitions/runnables';
import { checkSettable } from './settable';
import type { Unit } from './unit';

/** Checks the names in a job's schedules and notices. */
export function checkSchedules({ schedules, notify }: JobOptions, unit: Unit): void {
  const configurations = unit.sources.settings.value?.configurations;
  for (const { set, configuration } of schedules.map(({ value }) => value)) {
    checkSettable(set, [unit.object], unit);
    if (!configuration || !configurations || findNamed(configurations, configuration.value)) continue;
    const advice = suggestion(configuration.value, namesOf(configurations));
    unit.report('unknown-object', configuration.span, `There is no configuration '${configuration.value}'.${advice}`);
  }
  const texts = [
    ...schedules.map(({ value }) => value.file),
    ...notify.flatMap(({ email, webhook }) => [email, webhook]),
  ];
  for (const part of texts.flatMap((each) => (each && 'span' in each ? each.value : []))) {
    if (typeof part === 'string') continue;
    if (part.name.startsWith('$$')) bindVariable(part.name, part.span, unit.scope([]));
    else unit.report('misplaced', part.span, 'A variable has a value only inside a run. Use a substitution parameter.');
  }
  for (const { on, keySpans, span } of notify)
    if (
      on.includes('late') &&
      !schedules.some(({ value }) => value.late_after !== undefined || value.missed === 'skip')
    )
      unit.report(
        'missing-key',
        keySpans.on ?? span,
        "Nothing says when this job is late. Give a schedule 'late_after'.",
      );
}
