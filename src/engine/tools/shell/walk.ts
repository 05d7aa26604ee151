import {
  type Assignment,
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import type { ToolCall } from '../../request';
import { type CallBudget, lengthOf } from '../call-budget';
import type { CallEffects } from '../call-effects';
import { quoteForShell } from '../inline-code';
import type { Whereabouts } from '../locate';
import { standInsOf, VARIABLE } from '../stand-ins';
import { expandText, expandWord, FIELD, nth, type Scope } from './expand';
import { Machine, type Shell } from './machine';
import { resolveRedirects } from './redirects';
import type { Launch } from './wrappers';

const MAX_NESTING = 24;
/** Quotes are not known before parsing, so a few brackets in a text may look like open substitutions. */
const USUAL_DEPTH = 16;
const COMPARISONS_PER_CHARACTER = 64;
const MAX_VALUES = 256;

/**
 * Walks shell source without running any of it. Every branch is taken and every loop runs once, with each
 * value that its variables may have. Signals are only ever added, so a harmless part cannot hide another.
 */
class Walk implements Scope, Shell {
  variables = new Map<string, string[]>();
  readonly #functions = new Map<string, [body: SyntaxNode, source: string]>();
  readonly #aliases = new Map<string, string>();
  readonly #calling = new Set<string>();
  readonly machine: Machine;
  readonly budget: CallBudget;
  #source = '';
  #stdin = '';
  /** Above zero in code that may not run, where an assignment adds a value rather than replacing it. */
  #uncertain = 0;
  /** Above zero in text that may be meant for another program than a shell. */
  #forgiving = 0;
  #nesting = 0;
  #pipeFiles = 0;
  /** Commands in `>(…)`, which read what the current command prints. */
  #readers: ParsedScript[] = [];

  constructor(
    where: Whereabouts,
    public current: string,
    private readonly effects: CallEffects,
    scripts: ToolCall['scripts'],
  ) {
    this.budget = where.budget;
    this.machine = new Machine(where, this, effects, scripts);
  }

  runKeys(keys: string): void {
    this.#forgiving++;
    this.runScript(keys, '');
    this.#forgiving--;
  }

  runScript(source: string, stdin: string, parameters?: string[]): string {
    if (++this.#nesting > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} shells`);
    if (parameters) this.#setParameters(parameters.slice(1), parameters[0]);
    // To bash these are parts of a word, but a terminal ends the line at one and a writer means a space by the
    // other. Both readings are judged, and only the second has to be free of syntax errors.
    const meant = source.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
    const { where } = this.machine;
    if (meant !== source) this.#within(source, () => this.#walkChildren(this.#parse(source), stdin));
    this.machine.where = where;
    const output = this.#within(meant, () => this.#walk(this.#parse(meant), stdin));
    this.#nesting--;
    return output;
  }

  #parse(source: string): ParsedScript {
    this.budget.read(source.length + nestedLength(source) + hereDocumentCost(source));
    return parse(source);
  }

  #within(source: string, action: () => string): string {
    const outer = [this.#source, this.current] as const;
    this.#source = source;
    const output = action();
    [this.#source, this.current] = outer;
    return output;
  }

  /** For code that may not run, or runs in a subshell. */
  #perhaps(action: () => string, subshell = false): string {
    const { where } = this.machine;
    this.#uncertain++;
    const output = action();
    this.#uncertain--;
    if (subshell) this.machine.where = where;
    return output;
  }

  capture(script: ParsedScript | undefined, stdin = this.#stdin): string {
    if (!script) throw new Error('a substitution is nested too deeply');
    return this.#perhaps(
      () => this.#within(script.source ?? this.#source, () => this.#walk(script, stdin)),
      true,
    );
  }

  pipeFile(script: ParsedScript | undefined, operator: '<' | '>'): string {
    const file = `/dev/fd/${100 + this.#pipeFiles++}`;
    if (operator === '>' && script) this.#readers.push(script);
    else this.machine.remember(file, this.capture(script));
    return file;
  }

  visit(node: SyntaxNode): void {
    this.#walk(node, this.#stdin);
  }

  #walk(node: SyntaxNode, stdin: string): string {
    this.budget.step();
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0] && this.#forgiving === 0)
          this.effects.detected('unparseable-command', 'command', node.errors[0].message);
        return this.#walkChildren(node, stdin);
      case 'Statement': {
        this.current = this.#source.slice(node.pos, node.end);
        // What the statement around this one prints is for its own readers.
        const outer = this.#readers;
        this.#readers = [];
        const run = (): string => this.#walk(node.command, stdin);
        const output = node.background ? this.#perhaps(run, true) : run();
        // A `>(…)` runs even where no command writes to it, as in a test or a loop's list.
        for (const reader of this.#readers.splice(0)) this.capture(reader, '');
        this.#readers = outer;
        return output;
      }
      case 'CompoundList':
      case 'BraceGroup':
        return this.#walkChildren(node, stdin);
      case 'Pipeline': {
        const pipe = (): string =>
          node.commands.reduce((piped, command) => this.#walk(command, piped), stdin);
        return this.#perhaps(pipe, node.commands.length > 1);
      }
      case 'Subshell':
        return this.#perhaps(() => this.#walk(node.body, stdin), true);
      case 'Command':
        return this.#command(node, stdin);
      case 'Redirected':
        return this.#redirected(node.redirects, stdin, (input) => this.#walk(node.command, input));
      case 'For':
      case 'Select': {
        const words = node.wordlist
          ?.flatMap((word) => expandWord(word, this))
          .flatMap((value) => value.split(FIELD));
        this.#assign(node.name.value, words?.length ? words : [VARIABLE]);
        return this.#perhaps(() => this.#walk(node.body, stdin));
      }
      case 'Function':
        this.#functions.set(node.name.value, [node.body, this.#source]);
        this.#call(node.name.value, [VARIABLE], '');
        return '';
      case 'Word':
        expandText(node, this);
        return '';
      default:
        return this.#perhaps(() => this.#walkChildren(node, stdin));
    }
  }

  #walkChildren(node: SyntaxNode, stdin: string): string {
    let output = '';
    forEachChild(node, (child) => {
      output += this.#walk(child, stdin);
    });
    return output;
  }

  #assign(name: string, values: string[]): void {
    const kept = this.#uncertain > 0 ? (this.variables.get(name) ?? (name === 'HOME' ? ['~'] : [])) : [];
    this.budget.step(lengthOf(values), values.length + (kept.length >> 4));
    const all = [...new Set([...kept, ...values])];
    if (all.length > MAX_VALUES) throw new Error(`$${name} may have more than ${MAX_VALUES} values`);
    this.variables.set(name, all);
    for (const value of values) this.machine.assigned(name, value);
  }

  #assignment({ name, value, append, index, text }: Assignment): void {
    this.budget.read(text.length);
    if (index) this.visit(index);
    const values =
      value.type === 'Word'
        ? expandText(value, this)
        : [value.elements.flatMap((word) => expandWord(word, this)).join(FIELD)];
    const before = append
      ? (this.variables.get(name)?.at(-1) ?? '') + (value.type === 'Word' ? '' : FIELD)
      : '';
    // A variable that is built up under many conditions would double its values each time.
    const grows = text.includes(`$${name}`) || text.includes(`\${${name}`);
    this.#assign(
      name,
      (grows ? values.slice(-1) : values).map((added) => before + added),
    );
  }

  #setParameters(values: string[], zero = VARIABLE): void {
    this.budget.step(lengthOf(values), values.length);
    for (const [at, value] of [zero, ...values].entries()) this.variables.set(String(at), [value]);
    for (const all of ['@', '*']) this.variables.set(all, [values.join(FIELD)]);
  }

  #call(name: string, args: string[], stdin: string): string {
    const [body, source] = this.#functions.get(name) ?? [];
    if (!body || source === undefined) return '';
    if (this.#calling.has(name)) {
      // A function that pipes into itself is a fork bomb.
      if (stdin !== '') this.machine.report(['destructive-command']);
      return '';
    }
    this.#calling.add(name);
    this.#setParameters(args);
    const output = this.#perhaps(() => this.#within(source, () => this.#walk(body, stdin)));
    this.#calling.delete(name);
    return output;
  }

  #redirected(redirects: readonly Redirection[], stdin: string, action: (stdin: string) => string): string {
    const { input = stdin, targets, diverts } = resolveRedirects(redirects, this, this.machine);
    const output = action(input);
    for (const [file, append] of targets) this.machine.write(file, output, append);
    for (const reader of this.#readers.splice(0)) this.capture(reader, output);
    return diverts ? '' : output;
  }

  #command(node: Command, stdin: string): string {
    this.#stdin = stdin;
    const words: string[][] = node.name ? [expandWord(node.name, this)] : [];
    for (const arg of node.args) {
      if (arg.type === 'Word') words.push(expandWord(arg, this));
      else if (node.name?.value === 'alias' && arg.value.type === 'Word') {
        this.#aliases.set(arg.name, nth(expandText(arg.value, this), 0));
      } else this.#assignment(arg);
    }
    // `A=1 cmd` sets the variable for that command alone, so the value that it had may still be in force.
    const assign = (): string => {
      for (const prefix of node.prefix) if (prefix.type === 'Assignment') this.#assignment(prefix);
      return '';
    };
    if (node.name) this.#perhaps(assign);
    else assign();

    return this.#redirected(node.redirects, stdin, (input) => {
      if (words.length === 0) return input;
      const readings = words.reduce((most, word) => Math.max(most, word.length), 0);
      const outputs = new Set<string>();
      for (let at = 0; at < readings; at++) {
        const fields: string[] = [];
        for (const word of words) for (const field of fieldsOf(nth(word, at))) fields.push(field);
        this.budget.step(0, words.length);
        const output = this.#dispatch(fields, input);
        this.budget.read(output.length);
        outputs.add(output);
      }
      return [...outputs].join('');
    });
  }

  /** Handles the commands that change the shell itself. All are judged as programs too. */
  #dispatch(words: string[], stdin: string): string {
    const [name = '', ...args] = words;
    if (name === 'read' || name === 'mapfile') {
      for (const variable of args.filter((arg) => /^\w+$/.test(arg))) {
        this.budget.read(stdin.length);
        this.#assign(variable, stdin ? [stdin.trim(), standInsOf(stdin) || VARIABLE] : [VARIABLE]);
      }
    } else if (name === 'set' && args[0] === '--') this.#setParameters(args.slice(1));
    const alias = this.#aliases.get(name);
    let output = this.#call(name, args, stdin);
    if (alias !== undefined) {
      this.#aliases.delete(name);
      output += this.runScript([alias, ...args.map(quoteForShell)].join(' '), stdin);
      this.#aliases.set(name, alias);
    }
    const asProgram = this.machine.run(words, stdin);
    return output + asProgram;
  }
}

/** Roughly how much the parser reads again: it goes through a substitution once for each that is around it. */
function nestedLength(source: string): number {
  let [length, depth, last] = [0, 0, 0];
  for (const { 0: bracket, index } of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    length += (index - last) * Math.max(0, depth - USUAL_DEPTH);
    depth = Math.max(0, depth + (bracket.length > 1 ? 1 : -1));
    last = index;
  }
  return length + (source.length - last) * Math.max(0, depth - USUAL_DEPTH);
}

/** The parser compares each here-document with those that are still open. */
function hereDocumentCost(source: string): number {
  return (source.match(/<</g)?.length ?? 0) ** 2 / COMPARISONS_PER_CHARACTER;
}

function fieldsOf(value: string): string[] {
  return value.includes(FIELD) ? value.split(FIELD).filter(Boolean) : [value];
}

/** Judges all that `launch` would run. Whatever stops the walk is reported as an unparseable command. */
export function walkShell(
  launch: Launch,
  where: Whereabouts,
  effects: CallEffects,
  scripts: ToolCall['scripts'],
): void {
  const current = launch.code?.[0] ?? launch.commands?.[0]?.join(' ') ?? '';
  try {
    new Walk(where, current, effects, scripts).machine.launch(launch, '');
  } catch (error) {
    const cause =
      error instanceof RangeError || !(error instanceof Error) ? 'it is nested too deeply' : error.message;
    effects.detected('unparseable-command', 'command', cause);
    // What cannot be followed may send any part of itself.
    effects.reachedNetwork([], launch.scripts ?? launch.code);
  }
}
