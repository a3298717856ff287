import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import { findNamed, nameKey, sameName } from '../../syntax/names';
import type { FlowFigures, LinkCount } from '../../workspace/run-events';
import { needed, type Effect } from './effect';

/** Reads the figures of a dataflow that has finished in this run. `read` gives undefined where it lacks the part. */
function figure(noun: string, read: (figures: FlowFigures, part: string | undefined) => Value | undefined): Effect {
  return {
    perform([dataflow, part], _, { launch, figures }) {
      const { name } = launch.project.runnable(needed(dataflow, 'The name of the dataflow'));
      const known = figures.get(nameKey(name));
      const value = known ? read(known, part === undefined ? part : needed(part, `The name of the ${noun}`)) : null;
      if (value === undefined) throw new Failure('execution', `${name} has no ${noun} '${part}'.`);
      return value;
    },
  };
}

function changed(count: (link: LinkCount) => number | undefined): Effect {
  return figure('target', ({ links }, step) => {
    const targets = links.filter(
      ({ link, target }) => target !== undefined && (step === undefined || sameName(link, step)),
    );
    return step !== undefined && targets.length === 0
      ? undefined
      : String(targets.reduce((sum, link) => sum + (count(link) ?? 0), 0));
  });
}

export const RUN_EFFECTS: Readonly<Record<string, Effect>> = {
  print: {
    inspect: ([text = null]) => text,
    perform([text = null], frame, session) {
      session.say('print', frame, text ?? '');
      return text;
    },
  },
  get_env: { perform: ([name]) => (name && Object.hasOwn(process.env, name) ? (process.env[name] ?? null) : null) },
  sleep: {
    inspect: () => '1',
    leavesRowline: true,
    async perform([milliseconds], _, session) {
      await session.pause(Number(needed(milliseconds, 'The time to sleep')));
      return '1';
    },
  },
  link_rows: figure('step or output', ({ links }, name = '') =>
    links.find(({ link }) => sameName(link, name))?.rows?.toString(),
  ),
  rows_inserted: changed(({ inserts }) => inserts),
  rows_updated: changed(({ updates }) => updates),
  rows_deleted: changed(({ deletes }) => deletes),
  audit_label: figure('audit label', ({ labels }, name = '') => findNamed(labels, name)?.value),
};
