import type { Engine } from '../../engine/engine-api';
import { Lane } from '../../library/lane';
import { type Assess, type AssessJob, type Assessment, createAssess, unassessed } from '../judging/assess';
import type { Page } from '../scrape/fetch-page';
import type { Job, ThreadData } from './jobs';

/** The slowest text known takes about 10 ms a kilobyte, so a call of this size holds up the rest for 20 ms. */
const SMALL_BYTES = 2 << 10;
const MEDIUM_BYTES = 64 << 10;
const CALL_SECONDS = 60;
const PAGE_SECONDS = 20;
const WARM_UP = { tool: 'post', args: { text: 'password=secret token=key api_key' } };

/** Keeps long work off the thread that answers. An ordinary file write never queues behind a megabyte. */
export class Offload {
  private readonly assessHere: Assess;
  private readonly medium: Lane<Job>;
  private readonly large: Lane<Job>;
  private readonly pages: Lane<Job>;

  constructor(
    private readonly engine: Engine,
    data: ThreadData,
  ) {
    this.assessHere = createAssess(engine, data.stateDir);
    // The first use of the patterns takes some hundred milliseconds, which no caller should have to wait for.
    engine.inspectTool(WARM_UP);
    const lane = (seconds: number): Lane<Job> =>
      new Lane('gate-thread.js', { seconds, heapMb: 1024, maxQueued: 100, workerData: data });
    this.medium = lane(CALL_SECONDS);
    this.large = lane(CALL_SECONDS);
    this.pages = lane(PAGE_SECONDS);
  }

  /** Never rejects: a call that cannot be judged is blocked. */
  async assess(job: AssessJob, bytes: number): Promise<Assessment> {
    try {
      if (bytes <= SMALL_BYTES) return this.assessHere(job);
      return (await (bytes <= MEDIUM_BYTES ? this.medium : this.large).run({ assess: job })) as Assessment;
    } catch (error) {
      return unassessed(this.engine, job.call, error);
    }
  }

  async toMarkdown(page: Page): Promise<string> {
    return (await this.pages.run({ page })) as string;
  }
}
