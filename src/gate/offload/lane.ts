import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../../library/package-root';
import type { Job, JobReply, ThreadData } from './jobs';

const MAX_QUEUED = 100;
const MAX_HEAP_MB = 1_024;
const IDLE_MS = 5 * 60_000;

/** One thread, which takes jobs in turn. It starts with the first, and is replaced if it fails or overruns. */
export class Lane {
  private thread?: Worker;
  private last: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly data: ThreadData,
    private readonly limitSeconds: number,
  ) {}

  run(job: Job): Promise<unknown> {
    if (this.queued >= MAX_QUEUED) return Promise.reject(new Error('too much large work is waiting already'));
    this.queued++;
    const result = this.last.then(() => this.runNow(job));
    this.last = result.catch(() => undefined).then(() => this.queued--);
    return result;
  }

  private async runNow(job: Job): Promise<unknown> {
    clearTimeout(this.idle);
    const thread = this.thread ?? this.start();
    const signal = AbortSignal.timeout(this.limitSeconds * 1000);
    let reply: JobReply;
    try {
      thread.postMessage(job);
      [reply] = await once(thread, 'message', { signal });
    } catch (error) {
      this.stop();
      throw signal.aborted ? new Error(`it took more than ${this.limitSeconds} s of work`) : error;
    }
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  }

  private start(): Worker {
    const thread = new Worker(join(packageRoot(), 'dist', 'gate-thread.js'), {
      workerData: this.data,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    // The job in hand hears of an error by itself. With no listener, one between jobs would end the gate.
    thread.on('error', () => this.thread === thread && this.stop()).unref();
    this.thread = thread;
    return thread;
  }

  private stop(): void {
    void this.thread?.terminate();
    this.thread = undefined;
  }
}
