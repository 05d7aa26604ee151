import { createHash } from 'node:crypto';
import type { StateDir } from './state-dir';

const MAX_THREADS = 5_000;

/**
 * The conversations whose text the browser has had. Without that text their calls would be easier to pass, so the gate
 * keeps them on disk: a conversation outlives both the browser and the gate.
 */
export class FollowedThreads {
  private hashes: Set<string>;

  constructor(private readonly state: Pick<StateDir, 'read' | 'write'>) {
    this.hashes = new Set(state.read('followed')?.threads);
  }

  has(app: string, thread: string): boolean {
    return this.hashes.has(hashOf(app, thread));
  }

  /** Throws if it cannot be written. */
  add(app: string, thread: string): void {
    if (this.has(app, thread)) return;
    const threads = [...this.hashes, hashOf(app, thread)].slice(-MAX_THREADS);
    this.state.write('followed', { threads });
    this.hashes = new Set(threads);
  }
}

function hashOf(app: string, thread: string): string {
  return createHash('sha256')
    .update(JSON.stringify([app, thread]))
    .digest('base64url')
    .slice(0, 16);
}
