import type { Span } from '../detector-api';
import type { DataPlace } from '../rules/places';
import type { Target } from '../web/target';

/**
 * Why a piece may hold what would be evidence elsewhere. What it decodes to is never excused.
 * - `credential`: a signed URL's key id or token, which is made to be sent.
 * - `signature`: a signed URL's or a sign-in's opaque value.
 * - `callback`: the address that a sign-in returns to.
 * - `addressee`: whom a message is for.
 * - `quote`: a `#:~:text=` directive, which only the browser reads.
 * - `joined`: other pieces put together.
 * - `record`: other pieces side by side, which only a comparison of words can learn more from.
 */
export type Role = 'credential' | 'signature' | 'callback' | 'addressee' | 'quote' | 'joined' | 'record';

/** One place in a request where data can ride. */
export interface Piece {
  where: DataPlace;
  /** For the person. It is stored, so it never quotes the request. */
  place: string;
  text: string;
  /** The URL that it is part of or sent to. A tool's arguments have none. */
  target?: Target;
  /** The name, if the text is `name=value`. */
  name?: string;
  role?: Role;
  /** What was undone to reach it. */
  decodings?: readonly string[];
  /** It lies under an encoding that ordinary data has no need of. */
  isHidden?: boolean;
}

/** A copy with every field set, in one order. V8 reads such objects several times faster than spread ones. */
export function pieceAt(piece: Piece, place: string, role = piece.role): Piece {
  const { where, text, target, name, decodings, isHidden } = piece;
  return { where, place, text, target, name, role, decodings, isHidden };
}

/** A piece's text after zero or more decodings. */
export interface Layer {
  piece: Piece;
  text: string;
  decodings: readonly string[];
  isHidden: boolean;
  /** The mirrors that were applied since the last real decoding. */
  mirror: number;
  /** Only separators were taken out, so it has the same letters as a layer that was read already. */
  isRespaced: boolean;
  /** A decoder made it from a part of its parent, so it is no longer the piece as it was sent. */
  isExtracted: boolean;
  /** The part of the outermost text that it comes from. That text itself has none. */
  origin?: Span;
}

export type LayerChanges = Partial<Omit<Layer, 'text'>>;

/** Written out for the same reason as in `pieceAt`. */
export function layerFrom(parent: Layer, text: string, changes: LayerChanges = {}): Layer {
  return {
    piece: changes.piece ?? parent.piece,
    text,
    decodings: changes.decodings ?? parent.decodings,
    isHidden: changes.isHidden ?? parent.isHidden,
    mirror: changes.mirror ?? parent.mirror,
    isRespaced: changes.isRespaced ?? parent.isRespaced,
    isExtracted: changes.isExtracted ?? parent.isExtracted,
    origin: changes.origin ?? parent.origin,
  };
}

/** Where the value starts, in a layer that reads `name=value`. */
export function valueStart({ piece, text, isExtracted }: Layer): number {
  return piece.name === undefined || isExtracted ? 0 : text.indexOf('=') + 1;
}
