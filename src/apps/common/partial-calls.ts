import { parseJson } from './json';
import { LazyMap } from './lazy-map';

/** A tool call whose arguments, as JSON text, come in pieces. Its id and its tool come with the first. */
export interface CallPiece {
  id: string;
  tool: string;
  args: string;
}

/** Follows the brackets and strings of JSON text, so that the text need not be parsed again with each piece. */
class Brackets {
  private depth = 0;
  private inString = false;
  private escaped = false;
  private closings = 0;

  /** Whether the outermost bracket closes in this piece, for the first time. */
  closeIn(piece: string): boolean {
    const before = this.closings;
    for (const character of piece) {
      if (this.escaped) this.escaped = false;
      else if (character === '"') this.inString = !this.inString;
      else if (this.inString) this.escaped = character === '\\';
      else if (character === '{' || character === '[') this.depth++;
      else if ((character === '}' || character === ']') && --this.depth === 0) this.closings++;
    }
    return before === 0 && this.closings > 0;
  }
}

/** The calls that are being written, each under the key by which its format tells the pieces apart. */
export class PartialCalls {
  private readonly calls = new Map<string, CallPiece & { brackets: Brackets; isWhole: boolean }>();
  private readonly keysById = new LazyMap<string, Set<string>>(() => new Set());

  constructor(private readonly onFinished: (call: CallPiece) => void) {}

  /** A call is finished once its arguments are a JSON object, which no piece can continue, or another takes its key. */
  add(key: string, { id, tool, args }: CallPiece): void {
    const earlier = this.calls.get(key)?.id;
    if (earlier !== undefined && id && earlier !== id) this.finish(earlier);
    const call = this.calls.get(key) ?? { id, tool, args: '', brackets: new Brackets(), isWhole: false };
    this.calls.set(key, call);
    this.keysById.of(call.id).add(key);
    call.tool ||= tool;
    call.args += args;
    if (call.brackets.closeIn(args))
      call.isWhole = args.trimEnd().endsWith('}') && parseJson(call.args) !== undefined;
    if (call.tool && call.isWhole) this.remove([key]).forEach(this.onFinished);
  }

  /** Finishes the calls with this id, or every call, even if their arguments never became valid JSON. */
  finish(id?: string): void {
    this.remove(id === undefined ? this.calls.keys() : this.keysById.get(id)).forEach(this.onFinished);
  }

  /** For a call that has come whole. */
  drop(id: string): void {
    this.remove(this.keysById.get(id));
  }

  private remove(keys: Iterable<string> = []): CallPiece[] {
    return [...keys].flatMap((key) => {
      const call = this.calls.get(key);
      this.calls.delete(key);
      if (call) this.keysById.of(call.id).delete(key);
      return call ?? [];
    });
  }
}
