import { parseJson } from './json';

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
  private readonly keysById = new Map<string, Set<string>>();

  idAt(key: string): string | undefined {
    return this.calls.get(key)?.id;
  }

  /** Returns the call so far. `isWhole` says that its arguments are a JSON object, which no piece can continue. */
  add(key: string, { id, tool, args }: CallPiece): CallPiece & { isWhole: boolean } {
    const call = this.calls.get(key) ?? { id, tool, args: '', brackets: new Brackets(), isWhole: false };
    this.calls.set(key, call);
    this.keysById.set(call.id, (this.keysById.get(call.id) ?? new Set<string>()).add(key));
    call.tool ||= tool;
    call.args += args;
    if (call.brackets.closeIn(args))
      call.isWhole = args.trimEnd().endsWith('}') && parseJson(call.args) !== undefined;
    return call;
  }

  delete(key: string): void {
    const id = this.idAt(key) ?? '';
    const keys = this.keysById.get(id);
    this.calls.delete(key);
    if (keys?.delete(key) && keys.size === 0) this.keysById.delete(id);
  }

  /** Removes and returns the calls with this id, or every call. */
  take(id?: string): CallPiece[] {
    const keys = [...(id === undefined ? this.calls.keys() : (this.keysById.get(id) ?? []))];
    const taken = keys.flatMap((key) => this.calls.get(key) ?? []);
    for (const key of keys) this.delete(key);
    return taken;
  }
}
