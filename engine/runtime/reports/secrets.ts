import { Failure, failureOf } from '../../algebra/failure';
import { concealed, LEAST_SECRET_CHARACTERS } from '../../connectors/concealed';
import type { Environment } from '../../project/environment';
import { namesSecret } from '../../project/secrets';

const MOST_CHARACTERS = 4000;
/** A message shows this much of a long value. */
const QUOTED_CHARACTERS = 80;
/** A service may get another token with each request. */
const MOST_KNOWN = 100;

const known = new WeakMap<Environment, Set<string>>();

/** Is told of each variable and parameter that is read. */
export function noteValue(environment: Environment, name: string, value: string | null): void {
  if (!value || value.length < LEAST_SECRET_CHARACTERS || value.length > MOST_CHARACTERS || !namesSecret(name)) return;
  const secrets = known.get(environment) ?? new Set();
  known.set(environment, secrets);
  secrets.delete(value);
  if (secrets.add(value).size > MOST_KNOWN) secrets.delete(secrets.values().next().value ?? '');
}

/** Databases, programs and conversions quote what they were given, which may have been a secret. */
export function withoutSecretValues(text: string, environment: Environment): string {
  return concealed(
    text,
    [...(known.get(environment) ?? [])].flatMap((each) => [each, each.slice(0, QUOTED_CHARACTERS)]),
  );
}

/** The same for the failure of some work. */
export function keepingSecrets<T>(environment: Environment, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    const failure = failureOf(error);
    const message = failure && withoutSecretValues(failure.message, environment);
    if (!failure || !message || message === failure.message) throw error;
    throw new Failure(failure.failureClass, message, failure.place, withoutSecretValues(failure.reason, environment));
  });
}
