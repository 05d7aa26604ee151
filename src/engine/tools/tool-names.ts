// Tools are told apart by the words of their names and of their arguments' names, since every agent has its own.
const wordPatterns = new Map<string, RegExp>();
export function word(list: string): RegExp {
  const pattern = wordPatterns.get(list) ?? new RegExp(`(?:^|_)(?:${list})(?:_|$)`);
  wordPatterns.set(list, pattern);
  return pattern;
}
export const SHELL_TOOL = word('bash|sh|zsh|shell|terminal|command|cmd|^(?:exec|execute|run)(?:_script)?$');
export const WINDOWS_TOOL = word('powershell|pwsh');
export const CODE_TOOL = word('python|ipython|jupyter|node|javascript|js|code|repl|interpreter');
export const FILE_TOOL =
  /^(?:(?:read|write|edit|multi_edit|view|create|delete|remove|move|copy|append|list|search|str_replace)(?:_(?:text|multiple))?(?:_(?:files?|dir|directory|editor|based_edit_tool))|read|write|edit|multi_edit|str_replace|apply_patch|ls|glob|grep)$/;
export const FETCH_TOOL = word('fetch|webfetch|visit|crawl|scrape|browse|navigate|webpage|capture');

export const DIRECTORY_KEY =
  /^(?:cwd|workdir|work_dir|working_dir(?:ectory)?|workspace(?:_dir|_path)?|project_dir)$/;
export const PATH_KEY =
  /(?:^|_)(?:paths?|files?|filename|filepath|dir|directory|folder)$|^(?:source|src|destination|dest|dst|target)$/;

export const DATABASE = /sql|cypher|neo4j|kuzu|postgres|duckdb|bigquery/;
export const WRITES = word('write|edit|create|append|save|replace|insert|patch|move|rename|mkdir|put|update');
export const TARGET_KEY = word('destination|dest|dst|output|out|save|new');

export function snakeCase(name: string): string {
  if (/^[a-z\d]*(?:_[a-z\d]+)*$/.test(name)) return name;
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_');
}
