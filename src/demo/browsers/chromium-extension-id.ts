import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';

/** An unpacked extension's id is a hash of its path, written with the letters a to p. */
export function chromiumExtensionId(folder: string): string {
  const path = Buffer.from(realpathSync(folder), process.platform === 'win32' ? 'utf16le' : 'utf8');
  const hash = createHash('sha256').update(path).digest('hex').slice(0, 32);
  return hash.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}
