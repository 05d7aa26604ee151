import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
} from 'yaml';
import { LIMITS } from '../limits';
import { RuleError } from './rule-error';

const TOO_DEEP = `lists and maps are nested deeper than the limit of ${LIMITS.fileDepth} levels`;

export interface YamlFile {
  document: Document;
  /** The first fault in the syntax. With one, the document is of no use. */
  syntax?: { offset: number; cause: string };
  errorAt(offset: number, cause: string): RuleError;
  /** The plain data. It puts each alias's node in its place, so change the document before this call. */
  toData(): unknown;
}

interface Options {
  /** Whether `<<` merges a map in. */
  merge?: boolean;
  /** Whether keys that differ only in letter case are the same key. */
  ignoreCase?: boolean;
  /** Whether to pass over what YAML only warns of, such as an unknown tag. */
  allowWarnings?: boolean;
}

/** How far a file of this length may grow by saying the same thing again. */
export const grownLimit = (length: number): number => 4 * length + LIMITS.fileGrowth;

/**
 * Reads YAML in time linear in its length, and throws a `RuleError` at a limit. The library alone compares each key
 * with all before it, searches the whole document for each alias, and nests until the stack is full.
 */
export function readYaml(
  name: string,
  text: string,
  { merge, ignoreCase, allowWarnings }: Options = {},
): YamlFile {
  const lines = new LineCounter();
  const errorAt = (offset: number, cause: string): RuleError => {
    const { line, col } = lines.linePos(offset);
    return new RuleError(name, Math.max(1, line), Math.max(1, col), cause);
  };
  const composer = new Composer({
    merge,
    uniqueKeys: false,
    // An ordered map compares each key with all the others too.
    resolveKnownTags: false,
    customTags: (tags) => tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':omap')),
  });
  const [first, second] = composer.compose(tokensOf(text, lines, errorAt), true, text.length);
  const document = first as Document;
  const [fault] = document.errors.length > 0 || second || allowWarnings ? document.errors : document.warnings;
  const syntax = fault
    ? { offset: fault.pos[0], cause: fault.message }
    : second && { offset: second.range[0], cause: 'the file may hold only one YAML document' };
  const replaceAliases = syntax ? [] : checkNodes(document, grownLimit(text.length), ignoreCase, errorAt);
  return {
    document,
    syntax,
    errorAt,
    toData() {
      for (const replace of replaceAliases) replace();
      try {
        return document.toJS();
      } catch (cause) {
        throw errorAt(0, (cause as Error).message.split('\n')[0] as string);
      }
    },
  };
}

function* tokensOf(text: string, lines: LineCounter, errorAt: YamlFile['errorAt']): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    // The stack also holds the document and a scalar.
    if (parser.stack.length > LIMITS.fileDepth + 2) throw errorAt(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** A node's size and depth with its aliases written out. */
interface Extent {
  length: number;
  depth: number;
}

/** Checks keys and aliases. Returns, for each alias, a function that puts its node in its place. */
function checkNodes(
  document: Document,
  maxLength: number,
  ignoreCase: boolean | undefined,
  errorAt: YamlFile['errorAt'],
): (() => void)[] {
  const anchors = new Map<string, { node: Node; extent?: Extent }>();
  const replacements: (() => void)[] = [];
  const refuse = (node: unknown, cause: string): never => {
    throw errorAt((isNode(node) && node.range?.[0]) || 0, cause);
  };

  const measure = (node: unknown, replace: (node: Node) => void): Extent => {
    if (!isNode(node)) return { length: 1, depth: 0 };
    if (isAlias(node)) {
      const anchor =
        anchors.get(node.source) ?? refuse(node, `no anchor "&${node.source}" stands before this alias`);
      replacements.push(() => replace(anchor.node));
      return (
        anchor.extent ??
        refuse(node, `the alias "*${node.source}" is circular: it stands inside its own anchor`)
      );
    }
    const anchor: { node: Node; extent?: Extent } = { node };
    if (node.anchor) anchors.set(node.anchor, anchor);
    const extent = { length: 1 + (isScalar(node) ? (node.source?.length ?? 0) : 0), depth: 0 };
    const add = (child: unknown, put: (node: Node) => void): void => {
      const { length, depth } = measure(child, put);
      extent.length += length;
      extent.depth = Math.max(extent.depth, depth + 1);
      if (extent.depth > LIMITS.fileDepth) refuse(child, TOO_DEEP);
      if (extent.length > maxLength)
        refuse(
          child,
          `aliases make the file longer than its limit of ${maxLength.toLocaleString('en-US')} characters`,
        );
    };
    const items: unknown[] = isCollection(node) ? node.items : [];
    const keys = new Set<unknown>();
    for (const [index, item] of items.entries()) {
      if (!isPair(item)) {
        add(item, (target) => items.splice(index, 1, target));
        continue;
      }
      add(item.key, (key) => Object.assign(item, { key }));
      const key = isAlias(item.key) ? anchors.get(item.key.source)?.node : item.key;
      if (isCollection(key)) refuse(item.key, 'a key must be text, not a list or a map');
      // Each merge key is a symbol of its own.
      const value = isScalar(key) ? key.value : key;
      const word = ignoreCase && typeof value !== 'symbol' ? String(value).toLowerCase() : value;
      if (keys.has(word)) refuse(item.key, 'Map keys must be unique');
      keys.add(word);
      add(item.value, (value) => Object.assign(item, { value }));
    }
    anchor.extent = extent;
    return extent;
  };
  measure(document.contents, () => undefined);
  return replacements;
}

/** The offset of the deepest node that exists on the path. */
export function offsetOf(document: Document, path: readonly unknown[], atKey: boolean): number {
  let node: unknown = document.contents;
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0;
  for (const [depth, step] of path.entries()) {
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      node = atKey && depth === path.length - 1 ? pair?.key : pair?.value;
    } else node = isSeq(node) ? node.items[Number(step)] : undefined;
    if (!isNode(node)) break;
    offset = node.range?.[0] ?? offset;
  }
  return offset;
}
