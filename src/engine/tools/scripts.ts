const CODE_ENDING = /\.(?:py|[cm]?[jt]s|rb|pl|php|lua|r)$/i;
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

/** The commands in a file: a package's scripts, a makefile's recipes, or else all of it. */
export function shellTextOf(path: string, content: string): string {
  const name = baseName(path);
  if (name === 'makefile') return (content.match(/(?<=^\t[@+-]?)[^@+-].*/gm) ?? []).join('\n');
  if (name !== 'package.json') return content;
  const values = content.match(/(?<=: ?")(?:[^"\\\n]|\\.){1,4000}/g) ?? [];
  return values
    .filter((value) => value.includes(' '))
    .join('\n')
    .replace(/\\(["\\])/g, '$1');
}

/** Whether a command or a script names a file. Code names a module without its ending. */
export function namesScript(text: string, path: string): boolean {
  const name = baseName(path);
  if (Object.hasOwn(IMPLIED, name) && IMPLIED[name]?.test(text)) return true;
  const stem = name.replace(CODE_ENDING, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return stem !== '' && stem.length < 256 && new RegExp(`(?<![\\w-])${stem}(?![\\w-])`, 'i').test(text);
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
