import { InvalidArgumentError, Option, type Command } from 'commander';
import { Failure } from '../../engine/algebra/failure';
import { BIGINT, decimal, VARCHAR } from '../../engine/algebra/types';
import type { Scored, Scores, Tally } from '../../engine/analysis/scores';
import { BEST_SCORE, upTo } from '../../engine/project/definitions/scorecard';
import { environmentOf } from '../../engine/project/environment';
import { PROJECT_FILE } from '../../engine/project/object-files';
import { scoresOf } from '../../engine/workspace/kept-scores';
import { FAILED } from '../exit-status';
import { openProject, requireValid, supervise } from '../open-project';
import { memoryOption, pushdownOption, type SharedOptions } from '../options';
import { printRecords } from '../output/records';

const SCORE = decimal(2, 2);
const PLACE = { scorecard: VARCHAR, domain: VARCHAR, dimension: VARCHAR, rule: VARCHAR, binding: VARCHAR };
const FIGURES = { score: SCORE, rating: VARCHAR, rows: BIGINT, failed: BIGINT, weight: decimal(4, 2) };

type Options = SharedOptions & { label?: string; keep: boolean; trend?: boolean; failUnder?: number };
type Line = Partial<Record<keyof typeof PLACE | keyof typeof FIGURES, string | number | null>>;

export function score(program: Command): void {
  program
    .command('score')
    .description('score rules from 0 to 10, by dimension and domain, and keep the trend')
    .argument('[scorecards...]', 'by default all')
    .option('--label <text>', 'a name for this point of the trend, such as a delivery')
    .option(
      '--fail-under <score>',
      "fail if a domain has a lower score, or none (default: the scorecard's fail_under)",
      threshold,
    )
    .option('--no-keep', 'leave this score out of the trend')
    .addOption(
      new Option('--trend', 'list the scores that are kept, and score nothing').conflicts(['label', 'failUnder']),
    )
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const opened = openProject(options);
      const { project, folder } = opened;
      const objects =
        names.length > 0 ? names.map((name) => project.object('scorecard', name)) : project.sources.all('scorecard');
      if (objects.length === 0)
        throw new Failure('execution', 'The project has no scorecard. Add a file Name.scorecard.yaml.');
      environmentOf(project.sources, options.config);
      const trends = objects.map(({ name }) => scoresOf(folder, name, options.config).all());
      if (options.trend) {
        const records = trends
          .flat()
          .flatMap((kept) => linesOf(kept).map((line) => ({ ...line, time: kept.time, label: kept.label })));
        return printRecords({ time: VARCHAR, label: VARCHAR, ...PLACE, ...FIGURES }, records, options);
      }
      requireValid(project, project.filesUsedBy([PROJECT_FILE, ...objects.map(({ file }) => file)]));
      await supervise(opened, options, async (launch, progress) => {
        const scoring = await import('../../engine/runtime/quality/scoring');
        const cards = objects.map(({ name }) => scoring.scorecardNamed(project, name));
        progress.begin('Scoring');
        const onWarning = (message: string): void => progress.say(`warning: ${message}`);
        const scores = await scoring.score(launch, cards, { label: options.label, isKept: options.keep, onWarning });
        progress.stop();
        const records = scores.flatMap((each, at) => withPrevious(each, trends[at]?.at(-1)));
        await printRecords({ ...PLACE, ...FIGURES, previous: SCORE }, records, options);
        for (const [at, each] of scores.entries()) failUnder(each, options.failUnder ?? cards[at]?.fail_under);
      });
    });
}

function threshold(text: string): number {
  const least = upTo(BEST_SCORE, text);
  if (least === undefined) throw new InvalidArgumentError(`Write a score from 0 to ${BEST_SCORE}, such as 7.5.`);
  return least;
}

function failUnder({ name: card, domains }: Scores, least: number | undefined): void {
  for (const { name, score: own } of domains) {
    if (least === undefined || (own !== null && own >= least)) continue;
    console.error(
      `error: ${name} in ${card} ${own === null ? 'has no rows to score' : `scores ${own.toFixed(2)}, which is under ${least}`}.`,
    );
    process.exitCode = FAILED;
  }
}

/** The total first, and each part after what it belongs to. */
function linesOf(scores: Scores): Line[] {
  const line = (place: Line, { score: own, rating, weight, rows, failed }: Scored & Partial<Tally>): Line => {
    return {
      scorecard: scores.name,
      ...place,
      score: own?.toFixed(2),
      rating,
      weight: place.domain ? weight : null,
      rows,
      failed,
    };
  };
  const parts = scores.domains.flatMap((domain) => [
    line({ domain: domain.name }, domain),
    ...domain.dimensions.flatMap((dimension) => {
      const place = { domain: domain.name, dimension: dimension.name };
      return [
        line(place, dimension),
        ...dimension.bindings.map((each) => line({ ...place, rule: each.rule, binding: each.name }, each)),
      ];
    }),
  ]);
  return [line({}, scores), ...parts];
}

function withPrevious(now: Scores, before: Scores | undefined): (Line & { previous: Line['score'] })[] {
  const keyOf = ({ domain, dimension, rule, binding }: Line): string =>
    JSON.stringify([domain, dimension, rule, binding]);
  const earlier = new Map((before ? linesOf(before) : []).map((line) => [keyOf(line), line.score]));
  return linesOf(now).map((line) => ({ ...line, previous: earlier.get(keyOf(line)) }));
}
