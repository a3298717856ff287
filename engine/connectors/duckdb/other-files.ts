/** Strings of each kind, quoted names and comments. A semicolon or a keyword in them is none. */
const QUOTED = /\b[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|(?<![\w$])(\$\w*\$)[^]*?\1|--.*|\/\*[^]*?\*\//g;

const WRITER = /\bcopy\b[^]*\bto\b|\bexport\s+database\b/i;
const LOGGER = /^\s*(set|pragma)\b[^]*\b(\w+_output|log_query_path)\b|\benable_logging\b/i;

/** A user's SQL without the statements that may write other files than its database, and what those are. */
export function withoutOtherFiles(sql: string): { readonly rest: string; readonly omitted: readonly string[] } {
  const words = sql.replace(QUOTED, (quoted) => ' '.repeat(quoted.length));
  const statements = [...words.matchAll(/[^;]+/g)]
    .filter(([own]) => own.trim())
    .map(({ 0: own, index }) => ({
      own,
      text: sql.slice(index, index + own.length),
    }));
  // Any statement that follows may be meant for the attached file.
  if (statements.some(({ own }) => /^\s*(explain\b[^]*\b)?attach\b/i.test(own)))
    return { rest: '', omitted: ['SQL with ATTACH, and all its other statements'] };
  const writers = statements.filter(({ own }) => WRITER.test(own) || LOGGER.test(own));
  const rest = statements.filter((each) => !writers.includes(each)).map(({ text }) => text);
  return {
    rest: writers.length > 0 ? rest.join(';') : sql,
    omitted: writers.map(({ own }) =>
      WRITER.test(own) ? 'a statement with COPY TO or EXPORT DATABASE' : 'a setting that writes a log',
    ),
  };
}
