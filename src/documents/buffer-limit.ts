import { Unreadable } from './reading';

/**
 * PDF.js has no limit on what a stream inflates to, and a thread's buffers cannot be limited from outside. Its own
 * decoders grow a buffer by copying into a larger one, so they are used in place of the platform's, and that copy is
 * refused. This changes globals while it runs: nothing else may run in the thread meanwhile.
 */
export async function withBufferLimit(limit: number, run: () => Promise<void>): Promise<void> {
  const { DecompressionStream } = globalThis;
  const { set } = Uint8Array.prototype;
  let isExceeded = false;
  Reflect.set(globalThis, 'DecompressionStream', undefined);
  Uint8Array.prototype.set = function (this: Uint8Array, source, offset) {
    isExceeded ||= this.length > limit;
    if (isExceeded) throw new Unreadable('too-large');
    set.call(this, source, offset);
  };
  try {
    await run();
  } catch (error) {
    if (!isExceeded) throw error;
  } finally {
    Reflect.deleteProperty(Uint8Array.prototype, 'set');
    Reflect.set(globalThis, 'DecompressionStream', DecompressionStream);
  }
  // PDF.js passes over a stream that fails.
  if (isExceeded) throw new Unreadable('too-large');
}
