import { declares, offers, uses, type Choice, type Entity, type Observer } from '../expressions/notes';
import type { Result } from '../steps/step';
import { linkParts } from '../syntax/links';
import { findNamed, sameName } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import type { Named } from '../syntax/schema';

/** What the names in a link such as `Step.output` stand for. */
export class LinkNames {
  constructor(
    private readonly file: string,
    private readonly steps: readonly Named<unknown>[],
    private readonly inputs: readonly Named<unknown>[],
    private readonly resultOf: (step: string) => Result | undefined,
  ) {}

  declare(observe: Observer): void {
    for (const input of this.inputs) observe(declares(this.entity('input', input)));
    for (const step of this.steps) {
      observe(declares(this.entity('step', step)));
      for (const output of this.outputsOf(step)) {
        if (output.place.file === this.file && output.place.span !== step.span) observe(declares(output));
      }
    }
  }

  /** The step or input that the link starts with, and then its output if it names one. */
  entitiesIn(link: string): Entity[] {
    const { step: stepName, output: outputName } = linkParts(link);
    const [input, step] = [findNamed(this.inputs, link), findNamed(this.steps, stepName)];
    if (input) return [this.entity('input', input)];
    if (!step) return [];
    const output = outputName === undefined ? undefined : findNamed(this.outputsOf(step), outputName);
    return [this.entity('step', step), ...(output ? [output] : [])];
  }

  note({ value, span }: Located<string>, observe: Observer, skip = 0): void {
    const [first, output] = this.entitiesIn(value);
    if (first) observe(uses(first, span, skip));
    if (first && output) observe(uses(output, span, skip + first.name.length));
  }

  /** The links that this step could read. With `areTargetsWanted`, those that enter targets count too. */
  offer(span: Span, reader: string, observe: Observer, areTargetsWanted = false): void {
    const linksOf = (step: Named<unknown>): Choice[] => {
      const result = this.resultOf(step.name);
      const hasMain = !result || result.output !== undefined || (areTargetsWanted && result.load !== undefined);
      const named = this.outputsOf(step).filter(({ name }) => !sameName(name, result?.alias?.name ?? ''));
      return [
        ...(hasMain ? [{ entity: this.entity('step', step) }] : []),
        ...named.map((entity) => ({ entity, qualifier: step.name })),
      ];
    };
    observe(offers(span, () => this.inputs.map((input) => this.entity('input', input))));
    observe({ kind: 'offers', span, choices: () => this.steps.filter(({ name }) => name !== reader).flatMap(linksOf) });
  }

  private outputsOf({ name: step, span }: Named<unknown>): Entity[] {
    const { named = [], alias } = this.resultOf(step) ?? {};
    return [...named, ...(alias ? [alias] : [])].map(({ name, place = { file: this.file, span } }) => ({
      kind: 'output',
      name,
      place,
    }));
  }

  private entity(kind: 'step' | 'input', { name, span }: Named<unknown>): Entity {
    return { kind, name, place: { file: this.file, span } };
  }
}
