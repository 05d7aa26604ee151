import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { Parser } from 'htmlparser2';
import { Unreadable } from './reading';

export type Attributes = Record<string, string | undefined>;

/** Elements and attributes are named without their prefix, which each writer chooses. */
export interface XmlReader {
  open?(name: string, attributes: Attributes): void;
  text?(text: string, parent: string): void;
  close?(name: string): void;
}

/** These two bound what the parser holds. */
const MAX_DEPTH = 500;
const MAX_NODE_CHARS = 16 * 2 ** 20;
const SLICE = 2 ** 20;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Reads a part as a stream, and builds no tree. Entities that a file defines are not expanded. */
export function readXml(bytes: Uint8Array, reader: XmlReader): void {
  const path: string[] = [];
  let text = '';
  let sinceTag = 0;
  const endText = (): void => {
    if (text) reader.text?.(text, path.at(-1) ?? '');
    text = '';
    sinceTag = 0;
  };
  const parser = new Parser(
    {
      onopentag(tag, prefixed) {
        endText();
        const name = localName(tag);
        if (path.push(name) > MAX_DEPTH) throw new Unreadable('damaged');
        const attributes: Attributes = {};
        for (const key in prefixed) attributes[localName(key)] = prefixed[key];
        reader.open?.(name, attributes);
      },
      ontext(piece) {
        text += piece;
      },
      onclosetag() {
        endText();
        const name = path.pop() ?? '';
        reader.close?.(name);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
  for (let at = 0; at < bytes.length; at += SLICE) {
    sinceTag += SLICE;
    if (sinceTag > MAX_NODE_CHARS) throw new Unreadable('too-large');
    parser.write(decoder.decode(bytes.subarray(at, at + SLICE), { stream: true }));
  }
  if (path.length > 0) throw new Unreadable('damaged');
}
