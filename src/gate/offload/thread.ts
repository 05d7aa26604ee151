import { workerData } from 'node:worker_threads';
import { serveLane } from '../../library/lane';
import { loadEngine } from '../../library/load-engine';
import { type Assess, createAssess } from '../judging/assess';
import type { Job, ThreadData } from './jobs';

const { ruleFiles, stateDir } = workerData as ThreadData;
let assess: Assess | undefined;

async function work(job: Job): Promise<unknown> {
  if ('page' in job) return (await import('../scrape/to-markdown')).toMarkdown(job.page);
  assess ??= createAssess(await loadEngine({ ruleFiles }), stateDir);
  return assess(job.assess);
}

serveLane(work);
