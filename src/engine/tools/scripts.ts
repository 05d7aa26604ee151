import { literalPattern } from '../text-search';

const CODE_ENDING = /\.(?:py|[cm]?[jt]s|rb|pl|php|lua|r)$/i;
const MAX_PARTS = 500;
/** Files that a program runs although the command does not name them. */
const IMPLIED: Readonly<Record<string, RegExp>> = {
  makefile: /\bmake\b/,
  'package.json': /\b(?:npm|pnpm|yarn|bun)\b/,
};

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
}

export function isShellScript(path: string, content: string): boolean {
  return content.startsWith('#!') ? /^#!.*sh\b/.test(content) : !CODE_ENDING.test(path);
}

export function mayBeScript(path: string, content: string): boolean {
  return (
    CODE_ENDING.test(path) ||
    /\.(?:ba|z)?sh$/.test(path) ||
    content.startsWith('#!') ||
    Object.hasOwn(IMPLIED, baseName(path))
  );
}

/** The parts that `isWanted` picks, and those that these name in turn. */
function withNamed(
  parts: readonly [name: string, text: string][],
  isWanted: (name: string) => boolean,
): string[] {
  const chosen = new Map(parts.filter(([name]) => isWanted(name)));
  for (const text of chosen.values()) {
    const words = wordsOf(text);
    for (const [name, other] of parts) if (words.has(name) && !chosen.has(name)) chosen.set(name, other);
  }
  return [...chosen.values()];
}

const wordsOf = (text: string): Set<string> => new Set(text.split(/[\s;&|]+/));

/** What `command` runs of a file: a package's scripts, a makefile's recipes, or else all of it. */
export function shellTextOf(path: string, content: string, command: string): string {
  const name = baseName(path);
  const words = wordsOf(command);
  if (name === 'makefile') {
    const rules = content
      .split(/^(?=[\w./-]{1,80} ?:(?!=))/m)
      .filter((rule) => /^\w[^\n=]{0,80}:/.test(rule));
    const parts = rules
      .slice(0, MAX_PARTS)
      .map((rule): [string, string] => [rule.split(/ ?:/, 1).join(), rule]);
    const goals = parts.some(([target]) => words.has(target)) ? words : new Set([parts[0]?.[0]]);
    const chosen = withNamed(parts, (target) => goals.has(target)).join('');
    return (chosen.match(/(?<=^\t[@+-]?)[^@+-].*/gm) ?? []).join('\n');
  }
  if (name !== 'package.json') return content;
  const fields = [...content.matchAll(/"([\w:.-]{1,80})" ?: ?"((?:[^"\\\n]|\\.){1,4000})"/g)].slice(
    0,
    MAX_PARTS,
  );
  const parts = fields.map(([, key = '', value = '']): [string, string] => [
    key,
    value.replace(/\\(["\\])/g, '$1'),
  ]);
  const isRun = (key: string): boolean =>
    words.has(key) ||
    words.has(key.replace(/^(?:pre|post)/, '')) ||
    /^(?:(?:pre|post)?install|prepare)$/.test(key);
  return withNamed(parts, isRun).join('\n');
}

/** Whether a command or a script names a file. An import names a module without its ending. */
export function namesScript(text: string, path: string): boolean {
  const name = baseName(path);
  if (Object.hasOwn(IMPLIED, name) && IMPLIED[name]?.test(text)) return true;
  if (name === '' || name.length > 255) return false;
  const [whole, stem] = [name, name.replace(CODE_ENDING, '')].map(literalPattern);
  const imported = String.raw`(?:\b(?:import|from|require|require_relative)\b|\s-m\s)[^\n;]{0,80}?(?<![\w-])${stem}`;
  return new RegExp(String.raw`(?:(?<![\w-])${whole}|${imported})(?![\w-])`, 'i').test(text);
}

/** Those of `files` that the text names, and the code and shell scripts that these name in turn. */
export function scriptsNamedIn(
  text: string,
  files: ReadonlyMap<string, string>,
): [path: string, text: string][] {
  const named = new Map([...files].filter(([path]) => namesScript(text.replace(/["']/g, ''), path)));
  const scripts = [...files].filter(([path, content]) => mayBeScript(path, content));
  for (const content of named.values()) {
    for (const [path, other] of scripts)
      if (!named.has(path) && namesScript(content, path)) named.set(path, other);
  }
  return [...named];
}
