/** Why something cannot be translated, as sentences for the person who has to do it. */
export class Untranslatable extends Error {}

export function refuse(reason: string): never {
  throw new Untranslatable(reason);
}

/** What the work gives, or what `otherwise` makes of its refusal. */
export function attempt<T>(work: () => T, otherwise: (reason: string) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Untranslatable) return otherwise(error.message);
    throw error;
  }
}

/** What has become of one job, sequence or container. */
export interface Outcome {
  readonly name: string;
  readonly files: string[];
  /** The stages or activities, each with whether it is translated. */
  readonly stages: { readonly name: string; readonly type: string; readonly isDone: boolean }[];
  /** What runs, but may not mean just the same. */
  readonly checks: Set<string>;
}
