import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash';
import { type CallBudget, lengthOf } from '../call-budget';
import { namesCredential } from '../credential-names';
import { COMPUTED, isKnown, SECRET, standInsOf, VARIABLE } from '../stand-ins';

/** What expanding a word needs from the shell around it. */
export interface Scope {
  budget: CallBudget;
  /** Every value that each variable may have, since no condition is evaluated. */
  variables: Map<string, string[]>;
  /** Judges a substitution's commands and returns what they print. */
  capture(script: ParsedScript | undefined): string;
  /** Judges a process substitution and returns the name of a file that stands for it. */
  pipeFile(script: ParsedScript | undefined, operator: '<' | '>'): string;
  /** Judges the substitutions below a node whose value does not matter. */
  visit(node: SyntaxNode): void;
}

/** Separates the fields of an expanded word. No argument can hold it. */
export const FIELD = '\0';

const MAX_ALTERNATIVES = 256;
const MAX_BRACE_WORDS = 1024;
const USUAL_VALUES = new Map([
  ['HOME', '~'],
  ['IFS', ' '],
  ['TMPDIR', '/tmp'],
  ['SHELL', '/bin/sh'],
  ['BASH', '/bin/bash'],
  ['PWD', '.'],
  ['USER', 'user'],
]);

/** The nth way to read something, or its last when it has fewer. */
export function nth(alternatives: readonly string[], index: number): string {
  return alternatives[Math.min(index, alternatives.length - 1)] ?? '';
}

function concatenate(left: string[], right: string[], budget: CallBudget): string[] {
  // Past the limit, every value is still tried, though not in every pairing.
  const joined =
    left.length * right.length <= MAX_ALTERNATIVES
      ? left.flatMap((start) => right.map((end) => start + end))
      : Array.from(
          { length: Math.max(left.length, right.length) },
          (_, at) => nth(left, at) + nth(right, at),
        );
  budget.step(lengthOf(joined) - lengthOf(left), joined.length);
  return joined;
}

function lookUp(name: string, scope: Scope): string[] {
  const values = scope.variables.get(name) ?? [
    USUAL_VALUES.get(name) ?? (namesCredential(name) ? SECRET : VARIABLE),
  ];
  scope.budget.step(lengthOf(values), values.length);
  return values;
}

function expandParameter(part: ParameterExpansionPart, scope: Scope): string[] {
  const { operation } = part;
  if (part.index) scope.visit(part.index);
  const values = lookUp(part.parameter, scope);
  if (part.prefix === '#') return [VARIABLE];
  if (part.prefix === '!') return values.flatMap((name) => lookUp(name, scope));
  if (!operation) return values;
  if (operation.type === 'Default') {
    const fallback = expandText(operation.operand, scope);
    // `${DIR:?}` stops the script rather than expand to nothing.
    if (operation.operator.endsWith('?')) return values.map((value) => value.replace(VARIABLE, COMPUTED));
    return [...values, ...fallback];
  }
  scope.visit(operation);
  return values.map((value) => {
    if (operation.type === 'CaseModification') return value.toLowerCase();
    if (!isKnown(value)) return standInsOf(value) + (operation.type === 'Slice' ? COMPUTED : '');
    if (operation.type === 'Replace' && !/[*?[$]/.test(operation.pattern.text)) {
      const { pattern, replacement } = operation;
      scope.budget.search(value, pattern.value);
      return value[operation.operator === '//' ? 'replaceAll' : 'replace'](pattern.value, () => {
        scope.budget.step(replacement.value.length);
        return replacement.value;
      });
    }
    return COMPUTED;
  });
}

function expandParts(parts: readonly WordPart[], scope: Scope, quoted: boolean): string[] {
  return parts.reduce(
    (sofar, part) => concatenate(sofar, expandPart(part, scope, quoted), scope.budget),
    [''],
  );
}

function expandPart(part: WordPart, scope: Scope, quoted: boolean): string[] {
  const split = (values: string[]): string[] =>
    quoted ? values : values.map((v) => v.replace(/\s+/g, FIELD));
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, scope, true);
    case 'SimpleExpansion':
      return split(lookUp(part.text.slice(1), scope));
    case 'ParameterExpansion':
      return split(expandParameter(part, scope));
    case 'CommandExpansion':
      return split([scope.capture(part.script).trimEnd()]);
    case 'ProcessSubstitution':
      return [scope.pipeFile(part.script, part.operator)];
    case 'BraceExpansion':
      return part.parts ? expandParts(part.parts, scope, quoted).map(embrace) : [part.text];
    default:
      scope.visit(part);
      return [part.type === 'ArithmeticExpansion' ? '0' : part.text];
  }
}

function embrace(text: string): string {
  return text.startsWith('{') ? text : `{${text}}`;
}

function expandBraces(field: string, budget: CallBudget): string[] {
  const done: string[] = [];
  const open = [field];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const text = next;
    budget.step(text.length);
    const group = /\{([^{},]*,[^{}]*)\}/.exec(text);
    if (!group) done.push(text);
    else {
      const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)];
      for (const item of (group[1] ?? '').split(',').reverse()) open.push(before + item + after);
    }
    if (done.length + open.length > MAX_BRACE_WORDS)
      throw new Error(`its braces expand to more than the limit of ${MAX_BRACE_WORDS} words`);
  }
  return done;
}

/** The ways to read a word or here-document where no field is split, as in an assignment. */
export function expandText(word: Pick<Word, 'text' | 'parts' | 'value'>, scope: Scope): string[] {
  // The parser reads a word's text again for its parts, at every level of nesting.
  scope.budget.step(word.text.length);
  return word.parts ? expandParts(word.parts, scope, true) : [word.value];
}

/** The ways to read a command's word. Each has `FIELD` between the arguments that it becomes. */
export function expandWord(word: Word, scope: Scope): string[] {
  scope.budget.step(word.text.length);
  if (!word.parts) return [word.value];
  const values = expandParts(word.parts, scope, false);
  if (!word.parts.some((part) => part.type === 'BraceExpansion')) return values;
  return values.map((value) =>
    value
      .split(FIELD)
      .flatMap((field) => expandBraces(field, scope.budget))
      .join(FIELD),
  );
}
