import { VARCHAR } from '../../algebra/types';
import { flowText, keys, type Yaml } from '../../editor/yaml-text';
import type { Link, Stage } from './design';
import { said } from './dsx';
import { marked } from './expressions';
import { call, constant } from './expressions/terms';
import { refuse } from './findings';
import { fieldsOf, Flow, type Context } from './flow';
import { LOCAL, typed } from './project-files';
import { withoutSecrets } from './secrets';
import { isPassive, translateStage } from './stages';

/** A job is one dataflow. With several rounds or with scripts, it is a workflow that runs them. */
export function translateJob(name: string, folder: string, context: Context): void {
  const { design, parameters, files, outcome } = context;
  const flows = roundsOf(design.stages, context).map((stages) => {
    const flow = new Flow(context);
    for (const stage of stages) translateStage(stage, flow);
    return flow;
  });
  const sql = (when: 'before' | 'after'): Yaml[] =>
    [...new Set(flows.flatMap(({ scripts }) => scripts[when]))].map((script) =>
      keys({ bypass: `current_system_configuration() = '${LOCAL}'`, script: `${script}\n` }),
    );
  const [before, after] = [
    [...subroutine('BeforeSubr', context), ...jobControl(context), ...sql('before')],
    [...sql('after'), ...subroutine('AfterSubr', context)],
  ];
  if (said(design.root, 'AfterSubr') !== '' && said(design.root, 'ControlAfterSubr') !== '1')
    outcome.checks.add('Its after-job subroutine now runs only after a success.');
  const description = design.description || undefined;
  const declared = (text?: string): Map<string, Yaml> | undefined =>
    parameters.declarations(text).size > 0 ? parameters.declarations(text) : undefined;
  const [only = new Flow(context), other] = flows;
  if (!other && before.length + after.length === 0)
    return void outcome.files.push(
      files.add(
        folder,
        name,
        'dataflow',
        keys({ description, parameters: declared(flowText(only.steps)), steps: only.steps }),
      ),
    );
  const runs = flows.map(({ steps }, at) => {
    const [own, given] = [
      files.freeName('dataflow', `${name}_${other ? `Round_${at + 1}` : 'Rows'}`),
      declared(flowText(steps)),
    ];
    outcome.files.push(files.add(folder, own, 'dataflow', keys({ parameters: given, steps })));
    return keys({ run: own, with: given && new Map([...given.keys()].map((variable) => [variable, variable])) });
  });
  outcome.files.unshift(
    files.add(
      folder,
      name,
      'workflow',
      keys({ description, parameters: declared(), steps: [...before, ...runs, ...after] }),
    ),
  );
}

/** Gives the names that its links to the outside have now. */
export function translateContainer(name: string, folder: string, context: Context): Map<Link, string> {
  const { design, parameters, files, outcome } = context;
  const flow = new Flow(context);
  const ports = new Map([...design.inputs, ...design.outputs].map((link) => [link, flow.names.free(link.name)]));
  for (const link of design.inputs) flow.give(link, { link: ports.get(link) ?? '', columns: fieldsOf(link.columns) });
  for (const stage of inOrder(design.stages)) translateStage(stage, flow);
  for (const script of [...flow.scripts.before, ...flow.scripts.after])
    flow.add(
      {
        type: 'untranslated',
        reason: 'A container runs no SQL before or after its rows. Move that to the jobs that use it.',
        original: script,
      },
      'Sql',
    );
  const named = (links: readonly Link[], valueOf: (link: Link) => Yaml): Yaml | undefined =>
    links.length > 0 ? new Map(links.map((link) => [ports.get(link) ?? '', valueOf(link)])) : undefined;
  const content = keys({
    description: design.description || undefined,
    parameters: parameters.signature.length > 0 ? parameters.declarations() : undefined,
    inputs: named(design.inputs, ({ columns }) => keys({ columns: typed(columns) })),
    outputs: named(design.outputs, (link) => flow.input(link).link),
    steps: flow.steps,
  });
  outcome.files.push(files.add(folder, name, 'container', content));
  return ports;
}

function jobControl({ design }: Context): Yaml[] {
  const code = withoutSecrets(said(design.root, 'JobControlCode')).trim();
  const { text } = marked('Job control', () =>
    refuse('The job has code in BASIC, which stands above. Write it as steps.'),
  );
  return code ? [keys({ script: `${code.replace(/[^\P{Cc}\n\t]/gu, '').replace(/^/gm, '# ')}\n${text};\n` })] : [];
}

function subroutine(key: string, { design, parameters }: Context): Yaml[] {
  const written = said(design.root, key);
  const [, routine, argument = ''] = /^(?:DSU\.)?([^\\]+)\\?(.*)$/s.exec(written) ?? [];
  if (routine === undefined) return [];
  const shell = /^ExecSH/i.test(routine) ? ['sh', '-c'] : /^ExecDOS/i.test(routine) ? ['cmd', '/c'] : undefined;
  const term = marked(written, () =>
    call(
      'exec',
      VARCHAR,
      ...(shell ?? refuse(`The subroutine ${routine} has no translation.`)).map(constant),
      parameters.expanded(argument),
    ),
  );
  return [keys({ script: `${term.text};` })];
}

/** Each after those that it reads. Those of a circle come last, and are refused for the inputs that they lack. */
function inOrder(stages: readonly Stage[]): Stage[] {
  const readers = new Map(stages.flatMap((stage) => stage.inputs.map((link) => [link, stage] as const)));
  const written = new Set(stages.flatMap(({ outputs }) => outputs));
  const waiting = new Map(stages.map((stage) => [stage, stage.inputs.filter((link) => written.has(link)).length]));
  const ordered = new Set<Stage>();
  for (const first of stages.filter((stage) => waiting.get(stage) === 0)) {
    for (const pending = [first]; pending.length > 0;) {
      const stage = pending.pop() as Stage;
      ordered.add(stage);
      for (const reader of stage.outputs.toReversed().flatMap((link) => readers.get(link) ?? []))
        if (waiting.set(reader, (waiting.get(reader) ?? 0) - 1).get(reader) === 0) pending.push(reader);
    }
  }
  return [...new Set([...ordered, ...stages])];
}

/** A server job may write a file and then read it. What reads it runs in a later dataflow. */
function roundsOf(given: readonly Stage[], { outcome }: Context): Stage[][] {
  const handovers: { stage: Stage; writer: Stage; reader: Stage }[] = [];
  const stages = given.flatMap((stage): Stage[] => {
    if (!isPassive(stage) || stage.inputs.length === 0 || stage.outputs.length === 0) return [stage];
    const [writer, reader] = [
      { ...stage, outputs: [] },
      { ...stage, inputs: [] },
    ];
    handovers.push({ stage, writer, reader });
    return [writer, reader];
  });
  const ends = new Map<Link, Stage[]>();
  for (const stage of stages)
    for (const link of [...stage.inputs, ...stage.outputs]) ends.set(link, [...(ends.get(link) ?? []), stage]);
  const groups = new Map<Stage, { round: number }>();
  for (const first of stages) {
    if (groups.has(first)) continue;
    const [group, members] = [{ round: 0 }, new Set([first])];
    for (const member of members) {
      groups.set(member, group);
      for (const other of [...member.inputs, ...member.outputs].flatMap((link) => ends.get(link) ?? []))
        members.add(other);
    }
  }
  for (let pass = 0; pass < handovers.length; pass++) {
    for (const { stage, writer, reader } of handovers) {
      const [first, second] = [groups.get(writer), groups.get(reader)];
      if (first === second)
        outcome.checks.add(
          `${stage.name}: It is read as it was before the job, and not with the rows that this writes to it.`,
        );
      else if (first && second) second.round = Math.max(second.round, first.round + 1);
    }
  }
  const rounds = [...new Set([...groups.values()].map(({ round }) => round))].sort((a, b) => a - b);
  return rounds.map((round) => inOrder(stages.filter((stage) => groups.get(stage)?.round === round)));
}
