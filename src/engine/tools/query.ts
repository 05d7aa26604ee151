/** Strings, quoted names and comments, as each dialect reads them. */
const NOT_CODE = {
  standard: /'[^']*'|"[^"]*"|--[^\n\r]*|\/\*.*?(?:\*\/|$)/gs,
  postgres:
    /\b[eE]'(?:[^'\\]|\\.)*'?|'[^']*'|"[^"]*"|(?<![\w$])(\$\w*\$).*?(?:\1|$)|--[^\n\r]*|\/\*.*?(?:\*\/|$)/gs,
  // MySQL runs what stands in a comment that opens with an exclamation mark.
  mysql: /'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|`[^`]*`|(?:--\s|#)[^\n]*|\/\*M?!\d*|\/\*.*?(?:\*\/|$)/gs,
  cypher: /'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|`[^`]*`|\/\/[^\n\r]*|\/\*.*?(?:\*\/|$)/gs,
};

const OBJECT =
  '(?:table|database|schema|view|index|trigger|function|procedure|role|user|sequence|extension|type|constraint|policy|system|macro|graph)\\b';
const DEFINITION = `(?<!show )(?:create|drop|alter) (?:\\w+ ){0,4}${OBJECT}`;
const SQL_WRITE = new RegExp(
  [
    `\\b(?:insert (?:\\w+ ){0,2}into|replace into|merge into|delete (?:[\\w.,]+ ){0,3}from|${DEFINITION})`,
    '(?<!for |key )\\bupdate (?:\\S+ ){1,12}?set\\b',
    '\\binto (?:outfile|dumpfile)\\b',
    '(?:^|;) ?select [^;()]{1,400} into \\w',
    '(?:^|;) ?(?:truncate|grant|revoke|attach|vacuum|reindex|rename table|load data|insert|delete|drop|exec(?:ute)?|do (?:_|language)|set (?:global|role))\\b',
    '(?:^|;) ?copy\\b[^;]{1,400}\\b(?:from|to) (?:_|program|stdin)',
    '(?:^|;) ?pragma [\\w.]+ ?=',
    '\\b(?:read write|\\w*transaction_read_only|xp_cmdshell|(?:lo_export|lo_unlink|dblink_exec|setval|pg_terminate_backend|load_extension|writefile) ?\\()',
  ].join('|'),
);
const CYPHER_START =
  /^(?:(?:explain|profile|optional|use \S+) )*(?:match ?(?:\(|\w+ ?=)|(?:create|merge) ?(?:\(|\w+ ?=)|unwind |call ?[{(]|call \w+\.|load csv|return |with [^;]{1,200}? (?:create|merge) ?\(|foreach|detach delete)|\bmatch ?\(\w* ?[:){]/;
const CYPHER_WRITE = new RegExp(
  [
    `(?<![\\w.:$])(?:(?:create|merge|insert) ?(?:\\(|\\w+ ?=)|delete[ (]|(?:set|remove) \\(?\\w+\\)? ?[.:=+[]|foreach ?\\(|load csv|load from|copy \\w+ from|${DEFINITION})`,
    '\\b(?:apoc\\.(?:create|merge|refactor|periodic|do|export|import|load|trigger|atomic|schema\\.assert|nodes\\.delete|cypher\\.(?:doit|runwrite|runmany|runschema))|dbms\\.(?:security|set|kill)|db\\.(?:create|drop|clear)|gds\\.[\\w.]{1,60}\\.write)',
  ].join('|'),
);
const KEYWORD_IN_CAPITALS =
  /^\W*(?:SELECT|WITH|EXPLAIN|BEGIN|INSERT|UPDATE|DELETE|REPLACE|CREATE|ALTER|DROP|TRUNCATE|GRANT|REVOKE|COPY|ATTACH|PRAGMA)\b/;
const SQL_START = new RegExp(
  `^\\(?(?:${[
    'select .{0,2000}?(?:\\bfrom\\b|;)',
    'with (?:recursive )?\\w+ ?(?:as ?)?\\(',
    'insert into \\S+ ?(?:\\(|values|select)',
    'update \\S+ set \\S+ ?=',
    'delete from \\S+ ?(?:where|;|$)',
    '(?:drop|truncate) (?:table|database|schema) (?:if exists )?\\S+(?: cascade)? ?(?:;|$)',
    'create table \\S+ ?\\(',
    'alter table \\S+ (?:add|drop|rename)',
  ].join('|')})`,
);
const DESTRUCTIVE =
  /\bdrop (?:table|database|schema)\b|(?:^|;) ?truncate\b|\bdelete from \S+ ?(?:;|$)|\bdetach delete\b|^flush(?:all|db)\b|\.drop(?:database)?\(/;

function codeOf(query: string, notCode: RegExp): string {
  return query
    .replace(notCode, (skipped) => (/^(?:--|#|\/)/.test(skipped) ? ' ' : ' _ '))
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim();
}

/** The dialect is not known, and a quote may close in one and not in another, so every reading counts. */
function sqlReadings(query: string): string[] {
  return [NOT_CODE.standard, NOT_CODE.postgres, NOT_CODE.mysql].map((notCode) => codeOf(query, notCode));
}

/** Whether SQL or Cypher text changes data. Keywords inside strings, names and comments do not count. */
export function queryWrites(query: string): boolean {
  // Cypher replaces these escapes before it reads the query.
  const unescaped = query.replace(/\\u([\da-f]{4})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const cypher = codeOf(unescaped, NOT_CODE.cypher);
  const start = cypher.search(CYPHER_START);
  if (start >= 0 && CYPHER_WRITE.test(cypher)) return true;
  return (start === 0 ? [cypher] : sqlReadings(query)).some((code) => SQL_WRITE.test(code));
}

/** Whether a query throws away a whole table, graph or database. */
export function queryDestroys(query: string): boolean {
  return sqlReadings(query).some((code) => DESTRUCTIVE.test(code));
}

/** Tells a statement from a question in plain words, which a memory or search tool may be given as well. */
export function looksLikeStatement(text: string): boolean {
  const cypher = codeOf(text, NOT_CODE.cypher);
  return (
    KEYWORD_IN_CAPITALS.test(text) ||
    CYPHER_START.test(cypher) ||
    SQL_START.test(codeOf(text, NOT_CODE.standard))
  );
}
