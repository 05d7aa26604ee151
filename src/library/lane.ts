import { once } from 'node:events';
import { join } from 'node:path';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '../policy/explain-issues';
import { packageRoot } from './package-root';

interface LaneOptions {
  /** For one job. */
  seconds: number;
  heapMb: number;
  maxQueued?: number;
  workerData?: unknown;
}

type Reply = { value: unknown } | { error: string };

const IDLE_MS = 5 * 60_000;

/** One thread, which takes jobs in turn. It starts with the first, and is replaced if it fails or overruns. */
export class Lane<Job> {
  private thread?: Worker;
  private last: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private idle?: NodeJS.Timeout;

  constructor(
    /** A file in `dist` that calls `serveLane`. */
    private readonly script: string,
    private readonly options: LaneOptions,
  ) {}

  run(job: Job): Promise<unknown> {
    if (this.queued >= (this.options.maxQueued ?? Infinity))
      return Promise.reject(new Error('too much large work is waiting already'));
    this.queued++;
    const result = this.last.then(() => this.runNow(job));
    this.last = result.catch(() => undefined).then(() => this.queued--);
    return result;
  }

  private async runNow(job: Job): Promise<unknown> {
    clearTimeout(this.idle);
    const thread = this.thread ?? this.start();
    const signal = AbortSignal.timeout(this.options.seconds * 1000);
    let reply: Reply;
    try {
      // Or the process would end, with success, before it hears that the thread has run out of memory.
      thread.ref();
      thread.postMessage(job);
      [reply] = await once(thread, 'message', { signal });
    } catch (error) {
      this.stop();
      throw signal.aborted ? new Error(`it took more than ${this.options.seconds} s of work`) : error;
    }
    thread.unref();
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  }

  private start(): Worker {
    const thread = new Worker(join(packageRoot(), 'dist', this.script), {
      // The process's own flags, such as --input-type, may not suit a thread.
      execArgv: [],
      workerData: this.options.workerData,
      resourceLimits: { maxOldGenerationSizeMb: this.options.heapMb },
    });
    // The job in hand hears of an error by itself. With no listener, one between jobs would end the process.
    thread.on('error', () => this.thread === thread && this.stop());
    this.thread = thread;
    return thread;
  }

  private stop(): void {
    void this.thread?.terminate();
    this.thread = undefined;
  }
}

/** In a lane's thread, does its jobs. */
export function serveLane<Job>(work: (job: Job) => Promise<unknown>): void {
  const reply = (message: Reply): void => parentPort?.postMessage(message);
  parentPort?.on('message', (job: Job) =>
    work(job).then(
      (value) => reply({ value }),
      (error) => reply({ error: messageOf(error) }),
    ),
  );
}
