import { findNodeAtLocation, type JSONPath, parseTree, visit } from 'jsonc-parser';

/**
 * The text without a property or an item, and with every comment. jsonc-parser's own removal takes all that stands
 * between the value and its neighbour.
 */
export function removeFromJson(text: string, path: JSONPath): string {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const value = tree && findNodeAtLocation(tree, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node?.parent?.children) return text;
  const { offset: listStart, length: listLength, children } = node.parent;
  const end = node.offset + node.length;
  const previous = children[children.indexOf(node) - 1];
  const commas: number[] = [];
  let comments = '';
  let followsLineComment = false;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  visit(
    text,
    {
      onSeparator: (character, at) => void (character === ',' && commas.push(at)),
      onComment: (at, length) => {
        if (at > node.offset && at < end) comments += text.slice(at, at + length) + lineBreak;
        if (at < node.offset)
          followsLineComment = text[at + 1] === '/' && /^[\s,]*$/.test(text.slice(at + length, node.offset));
      },
    },
    { allowTrailingComma: true },
  );
  const comma =
    commas.find((at) => at >= end && at < listStart + listLength) ??
    (previous && commas.findLast((at) => at < node.offset));
  const without = (start: number, stop?: number): string =>
    comma !== undefined && comma >= start && comma < (stop ?? Infinity)
      ? text.slice(start, comma) + text.slice(comma + 1, stop)
      : text.slice(start, stop);
  const [before, after] = [without(0, node.offset), without(end)];
  // Its line goes too, unless a comment on the line above would then swallow what follows.
  const keepsLine = comments || (followsLineComment && !/^[ \t]*\r?\n/.test(after));
  return (keepsLine ? before : before.replace(/(?:\r?\n)?[ \t]*$/, '')) + comments + after;
}
