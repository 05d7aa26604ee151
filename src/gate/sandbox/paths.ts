import { isUtf8 } from 'node:buffer';
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

/** Half a surrogate pair, which no UTF-8 name decodes to. */
const RAW_BYTE = /([\udc80-\udcff])/u;

/** Whether `path` is `directory` or lies below it. Both are absolute. */
export function contains(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);
}

/** A file's name may be any bytes. Node would turn one that is not UTF-8 into the name of no file. */
export function fromBytes(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  return String.fromCharCode(...Array.from(name, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

/** The reverse of `fromBytes`, for a whole path. */
export function toBytes(path: string): Buffer {
  const parts = path.split(RAW_BYTE);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  );
}

/** The path without links, or nothing if there is no such file. */
export function realPath(path: string): string | undefined {
  try {
    const names = realpathSync.native(toBytes(path), 'latin1').split(sep);
    return names.map((name) => fromBytes(Buffer.from(name, 'latin1'))).join(sep);
  } catch {
    return undefined;
  }
}
