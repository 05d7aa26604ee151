import { Unreadable } from './reading';

/**
 * PDF.js has no limit on what a stream inflates to, and a thread's buffers cannot be limited from outside. So its own
 * decoders are used in place of the platform's, and their copying is refused past the limit. Most grow one buffer by
 * copying into a larger one. Brotli's fills many small, signed ones, which count together.
 *
 * This changes globals while it runs: nothing else may run in the thread meanwhile.
 */
export async function withBufferLimit(limit: number, run: () => Promise<void>): Promise<void> {
  const { DecompressionStream } = globalThis;
  const typedArray: Pick<Uint8Array, 'set'> = Object.getPrototypeOf(Uint8Array.prototype);
  const { set } = typedArray;
  let signedBytes = 0;
  let isExceeded = false;
  Reflect.set(globalThis, 'DecompressionStream', undefined);
  typedArray.set = function (this: Uint8Array | Int8Array, source, offset) {
    if (this instanceof Int8Array) signedBytes += source.length;
    isExceeded ||= Math.max(this.length, signedBytes) > limit;
    if (isExceeded) throw new Unreadable('too-large');
    set.call(this, source, offset);
  };
  try {
    await run();
  } catch (error) {
    if (!isExceeded) throw error;
  } finally {
    typedArray.set = set;
    Reflect.set(globalThis, 'DecompressionStream', DecompressionStream);
  }
  // PDF.js passes over a stream that fails.
  if (isExceeded) throw new Unreadable('too-large');
}
