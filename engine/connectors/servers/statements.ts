/** Strings of each kind, quoted names and comments, in any server's SQL. A semicolon or a keyword in them is none. */
const QUOTED =
  /\b[eE]'(?:[^'\\]|\\[^]|'')*'|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]']*\]|(?<![\w$])(\$\w*\$)[^]*?\1|--.*|\/\*[^]*?\*\//g;

/** The SQL with blanks in place of all that is quoted. */
function wordsOf(sql: string): string {
  return sql.replace(QUOTED, (quoted) => ' '.repeat(quoted.length));
}

export function statementsIn(sql: string): string[] {
  return [...wordsOf(sql).matchAll(/[^;]+/g)]
    .map(({ 0: own, index }) => sql.slice(index, index + own.length).trim())
    .filter((statement) => statement.replace(QUOTED, (quoted) => (/^[-/]/.test(quoted) ? '' : quoted)).trim());
}

/** T-SQL needs no semicolon between statements, so a word that changes things counts wherever it stands. */
export function isQuery(sql: string): boolean {
  const words = wordsOf(sql);
  const changes =
    /\b(insert(?!\s*\()|(?<!\bfor\s+)update|delete|merge|into|exec|execute|create|alter|drop|truncate(?!\s*\()|grant|commit)\b/i;
  return (
    statementsIn(sql).length === 1 && /^[\s(]*(select|with|values|table|show)\b/i.test(words) && !changes.test(words)
  );
}

/** Whether it begins or ends a transaction. Where definitions cannot be undone, they do. */
export function endsTransaction(sql: string, undoesDefinitions: boolean): boolean {
  const words = wordsOf(sql);
  const defines = /(^|;)\s*(create|alter|drop|truncate|rename|grant|revoke|lock|analyze|optimize)\b(?!\s+temporary)/i;
  const controls =
    /\b(commit|rollback|start\s+transaction|begin\s+tran(saction)?)\b(?<!\bon\s+commit)|(^|;)\s*(begin|abort)\s*(;|$)/i;
  return controls.test(words) || (!undoesDefinitions && defines.test(words));
}

/** Rewrites the strings of a user's SQL. It is told whether a letter stands right before the string. */
export function withStrings(sql: string, change: (string: string, hasPrefix: boolean) => string): string {
  const pieces = /'(?:[^']|'')*'|"[^"]*"|\[(?:[^\]]|\]\])*\]|--.*|\/\*[^]*?\*\//g;
  return sql.replace(pieces, (piece, at: number) =>
    piece.startsWith("'") ? change(piece, /(^|\W)n$/i.test(sql.slice(Math.max(0, at - 2), at))) : piece,
  );
}
