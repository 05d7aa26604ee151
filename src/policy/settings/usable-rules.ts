import { type Document, isCollection, isMap, isNode, isPair, isSeq, parseDocument, stringify } from 'yaml';
import { tightenRules } from './tighten-rules';

/** One rule, one entry of another list or map, or a field with a single value. */
interface Part {
  field: string;
  value: unknown;
}

/** A faulty rule file, rewritten with only the parts that can be read and with which it `passes`. */
export async function usableRules(
  text: string,
  passes: (content: string) => Promise<boolean>,
): Promise<string> {
  const document = parseDocument(text, { merge: true });
  let kept: Part[] = [];
  // By halves, since a check compiles every pattern and most parts are sound.
  const add = async (parts: Part[]): Promise<void> => {
    if (await passes(fileOf([...kept, ...parts]))) kept = [...kept, ...parts];
    else if (parts.length > 1) {
      await add(parts.slice(0, parts.length >> 1));
      await add(parts.slice(parts.length >> 1));
    }
  };
  await add(partsOf(document));
  if (kept.length === 0) return '';
  const content = fileOf(kept);
  // After a fault in the syntax, a rule that allows may have lost the line that narrowed it.
  return document.errors.length > 0
    ? tightenRules({ name: '', content }, { name: '', data: {} }).content
    : content;
}

function partsOf(document: Document): Part[] {
  if (!isMap(document.contents)) return [];
  const read = (node: unknown): unknown => {
    if (!isNode(node)) return node;
    const [start = 0, end = 0] = node.range ?? [];
    if (document.errors.some(({ pos: [at] }) => at >= start && at < end)) throw new Error('Not valid YAML');
    return node.toJS(document);
  };
  return document.contents.items.flatMap(({ key, value: node }) =>
    (isCollection(node) ? node.items : [node]).flatMap((item) => {
      try {
        const value = isPair(item) ? { [String(item.key)]: read(item.value) } : read(item);
        return [{ field: String(key), value: isSeq(node) ? [value] : value }];
      } catch {
        return [];
      }
    }),
  );
}

function fileOf(parts: readonly Part[]): string {
  const fields = new Map<string, unknown>();
  for (const { field, value } of parts) {
    const known = fields.get(field);
    if (Array.isArray(known)) fields.set(field, known.concat(value));
    else fields.set(field, known ? Object.assign({}, known, value) : value);
  }
  return stringify(Object.fromEntries(fields), { aliasDuplicateObjects: false });
}
