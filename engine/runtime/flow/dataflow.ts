import type { AuditRule, Flow } from '../../algebra/dataflow';
import { failingAt, Failure, failureOf } from '../../algebra/failure';
import type { Runnable } from '../../algebra/program';
import { partsOf } from '../../algebra/scalar';
import { START } from '../../project/object-files';
import { counted } from '../../syntax/counted';
import { nameKey } from '../../syntax/names';
import type { Ending, FlowFigures, RuleFailures } from '../../workspace/run-events';
import { sendMail } from '../effects/mail';
import type { Frame } from '../frame';
import type { Commitment } from '../jobs/commitment';
import { runScript } from '../script';
import type { Session } from '../session';
import { runFlow } from './run-flow';
import { secondsSince, Stopwatch } from './stopwatch';

interface Broken {
  readonly rule: AuditRule;
  readonly failure: Failure;
}

/** Runs a dataflow with its audit, and logs how it went. */
export async function runDataflow(
  dataflow: Runnable & { kind: 'dataflow' },
  frame: Frame,
  session: Session,
  commitment: Commitment,
): Promise<void> {
  const watcher = await frame.circumstances.watcher?.enterDataflow(dataflow, frame);
  const { name: object, file } = dataflow;
  const { flow } = watcher ?? dataflow;
  const [started, stopwatch] = [performance.now(), new Stopwatch()];
  let checks: Pick<Ending, 'audits' | 'failures'> = {};
  const ending = (): Ending => ({
    object,
    seconds: secondsSince(started),
    statements: stopwatch.statements,
    ...checks,
  });
  // The labels are seen by the rules alone, and may have the names of globals.
  const audited = frame.copy();
  const broken: Broken[] = [];
  let seen: FlowFigures | undefined;
  const inspect = async (figures: FlowFigures, failures: readonly RuleFailures[]): Promise<void> => {
    seen = figures;
    // A dataflow that a server has refused is tried again.
    broken.length = 0;
    for (const { name, value } of figures.labels) audited.declare(name, value);
    for (const rule of flow.audit.rules) broken.push(...(await judged(rule, audited, session)));
    const audits = flow.audit.rules.map((rule) => ({
      check: rule.text,
      holds: !broken.some((each) => each.rule === rule),
    }));
    checks = { ...(audits.length > 0 && { audits }), ...(failures.length > 0 && { failures }) };
    const fatal = broken.find(({ rule }) => rule.onFail === 'fail');
    if (fatal) throw fatal.failure;
  };
  const onEnd = await session.purpose.onDataflow?.(dataflow, frame, session);
  try {
    const figures = await failingAt({ file, span: START }, () =>
      session.withWatchedBench(frame, (bench) =>
        runFlow(
          flow,
          { frame: frame.with({ bench, watcher: undefined }), session, bench },
          { stopwatch, commitment, inspect, watcher },
        ),
      ),
    );
    session.figures.set(nameKey(object), figures);
    for (const message of leaksOf(flow, figures)) session.say('warning', frame, message);
    session.purpose.emit({ kind: 'finish', ...figures, ...ending() });
    await onEnd?.(figures);
  } catch (error) {
    session.purpose.emit({
      kind: 'abort',
      links: seen?.links ?? flow.links.map(({ name }) => ({ link: name })),
      labels: seen?.labels,
      ...ending(),
    });
    await onEnd?.({ error });
    if (failureOf(error)?.failureClass === 'cancelled') throw error;
    const others = broken.filter(({ failure }) => failure !== error);
    for (const { failure } of others) session.say('warning', frame, failure.message);
    for (const each of broken)
      await act(each, audited, session).catch((problem: unknown) => warnOf(problem, frame, session));
    throw error;
  }
  for (const { failure } of broken) session.say('warning', frame, failure.message);
  for (const each of broken) await act(each, audited, session);
}

function leaksOf({ links }: Flow, figures: FlowFigures): string[] {
  return links.flatMap(({ name, leak }, at) => {
    const rows = figures.links[at]?.rows ?? 0;
    if (!leak || rows === 0) return [];
    return leak === 'unread'
      ? `${counted(rows, 'row')} ended at ${name}, which nothing reads.`
      : `${counted(rows, 'bad row')} went to ${name}.`;
  });
}

/** A check that cannot be computed, such as a share of no rows, does not hold. */
async function judged(rule: AuditRule, frame: Frame, session: Session): Promise<Broken[]> {
  let cause = '';
  try {
    if (await session.evaluator.holds({ condition: rule.check, site: rule.site }, frame)) return [];
  } catch (error) {
    if (!failureOf(error)?.isCaughtBy(['execution'])) throw error;
    cause = ` ${(error as Failure).message}`;
  }
  const names = new Set(
    partsOf(rule.check).flatMap((part) => (part.kind === 'variable' && /^\$[^$]/.test(part.name) ? [part.name] : [])),
  );
  const values = [...names].map((name) => `${name} is ${frame.valueOf(name) ?? 'NULL'}`).join(', ');
  return [
    {
      rule,
      failure: new Failure(
        'audit',
        `The audit rule \`${rule.text}\` is broken${values && `: ${values}`}.${cause} ${rule.description ?? ''}`.trim(),
        rule.site,
      ),
    },
  ];
}

/** The actions come after the commit or the rollback, so that what a script writes stays either way. */
async function act({ rule, failure }: Broken, frame: Frame, session: Session): Promise<void> {
  if (rule.email && !session.withholds('the mail of an audit rule', frame)) {
    const subject = `${frame.valueOf('job_name')}: an audit rule of ${frame.object.name} is broken`;
    const text = `${failure.message}\n\nThis was run ${session.purpose.run}.`;
    const mail = async (email: NonNullable<AuditRule['email']>): Promise<void> =>
      sendMail({ to: (await session.evaluator.evaluate(email, frame, rule.site)) ?? '', subject, text }, frame);
    await mail(rule.email).catch((problem: unknown) => warnOf(problem, frame, session));
  }
  if (rule.script) await runScript(rule.script, frame, session);
}

function warnOf(problem: unknown, frame: Frame, session: Session): void {
  const failure = failureOf(problem);
  if (!failure?.isCaughtBy()) throw problem;
  session.say('warning', frame, `An action of an audit rule failed. ${failure.message}`);
}
