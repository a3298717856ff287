export const LEAST_SECRET_CHARACTERS = 6;

/** The text with `***` for each of the secrets. A server may quote what it was sent. */
export function concealed(text: string, secrets: Iterable<string | undefined>): string {
  // One secret may be a part of another.
  const longestFirst = [...secrets].flatMap((secret) => secret || []).sort((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, secret) => rest.replace(anySpelling(secret), '***'), text);
}

/** As it is, or escaped for JSON, a URL, HTML, SQL or ODBC. */
function anySpelling(secret: string): RegExp {
  const escaped = String.raw`\\u\w{4}|%[c-fC-F]\w(?:%[89abAB]\w){1,3}|%\w\w|&#?\w{2,5};`;
  const spellings = (character: string): string => {
    const code = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    const own = character.split('').map(code).join('');
    return String.raw`(?:${escaped}|\\?${own}${/['"}]/.test(character) ? '{1,2}' : ''}${character === ' ' ? '|\\+' : ''})`;
  };
  return new RegExp(secret.replace(/\W/gu, spellings), 'g');
}

/** The values that may be secrets, in the query of a URL or in a connection string. */
export function keysIn(settings: string, separator: '&' | ';'): string[] {
  const pairs = settings.matchAll(
    new RegExp(String.raw`([^=${separator}]*)=\s*(?:\{((?:[^}]|\}\})*)\}|([^${separator}]*))`, 'g'),
  );
  return [...pairs].flatMap(([, name = '', braced, plain = '']) => {
    const value = braced?.replaceAll('}}', '}') ?? plain.trim();
    // A short one, as of `key=1`, would be found in ordinary words and numbers.
    const isKey = /key|token|secret|sig|auth|code|credential/i.test(name) && value.length >= LEAST_SECRET_CHARACTERS;
    return isKey || /pwd|passw/i.test(name) ? value : [];
  });
}
