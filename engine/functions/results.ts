import type { Flow } from '../algebra/dataflow';
import { BIGINT, decimal, VARCHAR, type Type } from '../algebra/types';
import { findNamed, suggestion } from '../syntax/names';
import { constantText, inGroup, outside, refuse, takes, type Arguments, type BuiltIn, type CallSite } from './built-in';

type Parts = (flow: Flow) => readonly { readonly name: string; readonly type?: Type }[];

/** A function that reads something of a finished dataflow. Names that are constants are checked. */
function result(
  name: string,
  noun: string,
  partsOf: Parts,
  type: Type,
): Pick<BuiltIn, 'name'> & { expand(args: Arguments, site: CallSite): ReturnType<typeof outside> } {
  return {
    name,
    expand(args, site) {
      const [dataflow, wanted] = [constantText(args[0]), constantText(args.at(1))];
      if (name === 'link_rows') site.counts(dataflow, wanted);
      const flow = dataflow === undefined ? undefined : site.dataflow(dataflow, wanted);
      const part = flow && wanted !== undefined ? findNamed(partsOf(flow), wanted) : undefined;
      if (flow && wanted !== undefined && !part) {
        refuse(
          `${dataflow} has no ${noun} '${wanted}'.${suggestion(
            wanted,
            partsOf(flow).map((each) => each.name),
          )}`,
        );
      }
      return outside(name, args, part?.type ?? type, true);
    },
  };
}

function changed(name: string, verb: string, example: string): BuiltIn {
  return {
    ...result(name, 'target', ({ loads }) => loads.map(({ step }) => ({ name: step })), BIGINT),
    takes: takes('dataflow: text', 'target?: text'),
    help: `How many rows that dataflow ${verb}: by one target, or by all of them.`,
    examples: [[`${name}('Load_Cities')`, example]],
  };
}

export const RESULT_FUNCTIONS = inGroup('Run', [
  {
    ...result('link_rows', 'step or output', ({ links }) => links, BIGINT),
    takes: takes('dataflow: text', 'link: text'),
    help: 'How many rows went over a link when the dataflow last finished in this run. NULL if it has not.',
    examples: [["link_rows('Load_Cities', 'Cities')", '3']],
  },
  changed('rows_inserted', 'inserted or wrote', '3'),
  changed('rows_updated', 'updated', '0'),
  changed('rows_deleted', 'deleted', '0'),
  {
    ...result(
      'audit_label',
      'audit label',
      ({ audit }) => audit.labels.map(({ name, value }) => ({ name, type: value.columns[0]?.type })),
      VARCHAR,
    ),
    takes: takes('dataflow: text', 'label: text'),
    help:
      "The value of one of that dataflow's audit labels. " +
      "It has the label's type in a job or workflow, if both names are constants. Elsewhere it is text.",
    examples: [["audit_label('Load_Cities', '$Total') + 1", '7']],
  },
  {
    name: 'score',
    takes: takes('scorecard: text', 'label?: text'),
    help: "Scores a scorecard, adds that to its trend, and gives its total. NULL if no row was checked. The scorecard's name is a constant.",
    examples: [["score('Cities')", '6.66']],
    expand(args, site) {
      if (site.rows) refuse('score reads whole tables, so it stands in a script.');
      site.checkScorecard(constantText(args[0]) ?? refuse("The scorecard's name is a constant in quotes."));
      return outside('score', args, decimal(2, 2), false);
    },
  },
]);
