import { Failure } from '../../algebra/failure';
import { weigh, type Tally } from '../../analysis/scores';
import type { Binding } from '../../project/bindings';
import type { Project } from '../../project/project';
import type { Scorecard, WeighedBinding } from '../../project/scorecards';
import { scoresOf, type KeptScore } from '../../workspace/kept-scores';
import type { Effect } from '../effects/effect';
import type { Frame } from '../frame';
import { sharedFrame, type Launch } from '../launch';
import { prepared } from '../prepared';
import { looking } from '../preview';
import { hiddenNames } from '../reports/variables';
import type { Session } from '../session';
import { bindingOf, talliesOf } from './checking';

export interface Scoring {
  readonly label?: string;
  readonly isKept: boolean;
  readonly onWarning?: (message: string) => void;
}

export function scorecardNamed(project: Project, name: string): Scorecard {
  const object = project.object('scorecard', name);
  const { scorecard } = project.compile(object);
  if (scorecard) return scorecard;
  throw new Failure('execution', `${object.file} has errors. Run \`rowline validate\` to see them.`);
}

export function bindingsIn(project: Project, { domains }: Scorecard): Binding[] {
  return domains.flatMap(({ bindings }) => bindings.map(({ rule, binding }) => bindingOf(project, rule, binding)));
}

/** Scores them one after another, and adds each to its trend. */
export function score(launch: Launch, cards: readonly Scorecard[], scoring: Scoring): Promise<KeptScore[]> {
  const dataflows = cards.flatMap((card) => bindingsIn(launch.project, card).flatMap(({ dataflow }) => dataflow ?? []));
  const frame = sharedFrame(launch, dataflows);
  return looking(launch, scoring.onWarning, async (session) => {
    const scores: KeptScore[] = [];
    for (const card of cards) scores.push(await scoreIn(card, scoring, frame, session));
    return scores;
  });
}

/** The function `score`. */
export const scoreEffect: Effect = {
  changes: true,
  async perform([name, label], frame, session) {
    const card = scorecardNamed(session.launch.project, name ?? '');
    const isKept = !session.withholds(`keeping the score of ${card.name}`, frame);
    return (await scoreIn(card, { label: label ?? undefined, isKept }, frame, session)).score?.toFixed(2) ?? null;
  },
};

async function scoreIn(
  card: Scorecard,
  { label, isKept }: Scoring,
  frame: Frame,
  session: Session,
): Promise<KeptScore> {
  const { project, folder, configuration, set = [] } = session.launch;
  const tallies = await talliesOf(bindingsIn(project, card), frame, session);
  const tallyOf = ({ rule, binding }: WeighedBinding): Tally => prepared(tallies, bindingOf(project, rule, binding));
  const isHidden = hiddenNames(project);
  const scored = {
    time: new Date().toISOString(),
    label,
    set: set.filter(([name]) => !isHidden(name)),
    ...weigh(card, tallyOf),
  };
  if (isKept) scoresOf(folder, card.name, configuration).add(scored);
  return scored;
}
