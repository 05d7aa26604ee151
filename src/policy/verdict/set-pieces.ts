import { byDomain, columnsOf, isSymbol } from '../../engine/web/request-set';
import { parseTarget, type Target } from '../../engine/web/target';

/** As few requests as can spell something. */
const MIN_PIECES = 4;
const AS_SOURCED = { channel: 'image', sourced: true, isWrapped: false } as const;

const isShort = (value: string): boolean => value.length <= 3 || isSymbol(value);

/** The URLs that have such a value in a position where several others have one too. */
function piecesIn(targets: readonly Target[], isPiece: (value: string) => boolean): Target[] {
  if (targets.length < MIN_PIECES) return [];
  return columnsOf(targets).flatMap(({ members, values }) => {
    const pieces = members.filter((_member, index) => isPiece(values[index] as string));
    return pieces.length >= MIN_PIECES && new Set(values.filter(isPiece)).size > 1 ? pieces : [];
  });
}

/**
 * The sourced URLs with which a message could be spelt, by which of them load: `/a.png`, `/3-e/photo.png` and
 * `/?n=65`, each beside others like it. Across domains only single characters count, since `/en/` and `/img/`
 * are everywhere.
 */
export function possiblePieces(urls: readonly string[]): Set<string> {
  const targets = urls.flatMap((url) => parseTarget(url, AS_SOURCED, undefined) ?? []);
  const groups = byDomain(targets);
  const pieces = [...piecesIn(targets, isSymbol), ...groups.flatMap((group) => piecesIn(group, isShort))];
  return new Set(pieces.map(({ url }) => url.href));
}
