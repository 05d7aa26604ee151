import type { CallBudget } from './call-budget';

/** A cmdlet, a .NET call, an environment variable, an assignment, a pipeline's item or a splatted table. */
const POWERSHELL =
  /(?:^|[\s;|({=])(?:get|set|new|remove|test|write|select|where|foreach|sort|measure|out|format|invoke|start|stop|add|copy|move|rename|join|split|resolve|import|export|expand|compress|convert(?:to|from))-[a-z]{3,}(?![\w./-])|\[[\w.]+\]::|\$env:|(?:^|[;\n{])\s{0,20}\$\w+ ?= ?\S|\$_\.|@[{("']/i;

/** A block after a condition, a loop or `param`; the call operator; an escape in a string; a path on a drive. */
const POWERSHELL_SYNTAX =
  /\b(?:if|while|for|foreach|switch|param) ?\([$!([-]|\btry ?\{|(?:^|[;\n]) ?& ["'$]|"[^"`\n]{0,200}`[nrt"$][^`]{0,200}"|\b[a-z]:\\/i;

export function looksLikePowerShell(source: string): boolean {
  return POWERSHELL.test(source) || POWERSHELL_SYNTAX.test(source);
}

/** A string, a separator of commands or blocks, or a word. `${…}` is part of a word. */
const TOKEN = /"(?:[^"`]|`.){0,8192}"|'[^']*'|[;&|\n(){}]|(?:\$\{[^{}]{0,200}\}|[^\s;&|(){}]){1,8192}/gs;

function split(source: string, budget: CallBudget): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of source.matchAll(TOKEN)) {
    budget.step();
    if (/^[;&|\n(){}]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  // What follows `$a =` is a command. Any other that starts with a value is an expression, and runs nothing.
  return commands
    .map((words) => (words[0]?.startsWith('$') && words[1] === '=' ? words.slice(2) : words))
    .filter(([first]) => first !== undefined && !/^[$[@]|^\.[a-z]/i.test(first))
    .map((words) => words.map((word) => word.replace(/^["']|["']$/g, '')))
    .filter(([first = '']) => !/[[*?]/.test(first) || /^[\w/\\.:]+[*?][\w/\\.*?]*$/.test(first));
}

/** Splits PowerShell or cmd source into words, which is enough to find its file and network commands. */
export function windowsCommands(source: string, budget: CallBudget): string[][] {
  const inStrings = [...source.matchAll(/\$\(([^()]*)\)/g)].flatMap(([, inner = '']) => split(inner, budget));
  // `Remove-Item -Recurse ("C:\")` has its path in brackets.
  const unbracketed = source.includes('(') ? split(source.replace(/[()]/g, ' '), budget) : [];
  return [...split(source, budget), ...inStrings, ...unbracketed];
}
