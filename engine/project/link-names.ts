import { declares, offers, uses, type Choice, type Entity, type Observer, type Rows } from '../expressions/notes';
import type { Result } from '../steps/step';
import { linkParts } from '../syntax/links';
import { findNamed, sameName } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import type { Named } from '../syntax/schema';

interface Part {
  readonly entity: Entity;
  readonly rows?: Rows;
}

/** What the names in a link such as `Step.output` stand for. */
export class LinkNames {
  constructor(
    private readonly file: string,
    private readonly steps: readonly Named<unknown>[],
    private readonly inputs: readonly Named<Rows>[],
    private readonly resultOf: (step: string) => Result | undefined,
  ) {}

  declare(observe: Observer): void {
    for (const input of this.inputs) observe({ ...declares(this.entity('input', input)), rows: input.value });
    for (const step of this.steps) {
      observe(declares(this.entity('step', step)));
      for (const { entity, rows } of this.outputsOf(step)) {
        if (entity.place.file === this.file && entity.place.span !== step.span) observe({ ...declares(entity), rows });
      }
    }
  }

  /** The step or input that the link starts with, and then its output if it names one. */
  partsOf(link: string): Part[] {
    const written = linkParts(link);
    const [input, step] = [findNamed(this.inputs, link), findNamed(this.steps, written.step)];
    if (input) return [{ entity: this.entity('input', input), rows: input.value }];
    if (!step) return [];
    const outputs = this.outputsOf(step).filter(({ entity }) => sameName(entity.name, written.output ?? ''));
    return [{ entity: this.entity('step', step) }, ...outputs];
  }

  note({ value, span }: Located<string>, observe: Observer): void {
    let skip = 0;
    for (const { entity, rows } of this.partsOf(value)) {
      observe({ ...uses(entity, span, skip), rows });
      skip += entity.name.length;
    }
  }

  /** The links that this step could read. With `areTargetsWanted`, those that enter targets count too. */
  offer(span: Span, reader: string, observe: Observer, areTargetsWanted = false): void {
    const linksOf = (step: Named<unknown>): Choice[] => {
      const result = this.resultOf(step.name);
      const hasMain = !result || result.output !== undefined || (areTargetsWanted && result.load !== undefined);
      const named = this.outputsOf(step).filter(({ entity }) => entity.name !== result?.alias?.name);
      return [
        ...(hasMain ? [{ entity: this.entity('step', step) }] : []),
        ...named.map(({ entity }) => ({ entity, qualifier: step.name })),
      ];
    };
    observe(offers(span, () => this.inputs.map((input) => this.entity('input', input))));
    observe({ kind: 'offers', span, choices: () => this.steps.filter(({ name }) => name !== reader).flatMap(linksOf) });
  }

  private outputsOf({ name: step, span }: Named<unknown>): Part[] {
    const { named = [], alias } = this.resultOf(step) ?? {};
    return [...named, ...(alias ? [alias] : [])].map(({ name, place = { file: this.file, span }, stream }) => ({
      entity: { kind: 'output', name, place },
      rows: stream,
    }));
  }

  private entity(kind: 'step' | 'input', { name, span }: Named<unknown>): Entity {
    return { kind, name, place: { file: this.file, span } };
  }
}
