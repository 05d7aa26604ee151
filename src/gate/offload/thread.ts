import { parentPort, workerData } from 'node:worker_threads';
import { loadEngine } from '../../library/load-engine';
import { messageOf } from '../../policy/explain-issues';
import { type Assess, createAssess } from '../judging/assess';
import type { Job, JobReply, ThreadData } from './jobs';

const { ruleFiles, stateDir } = workerData as ThreadData;
let assess: Assess | undefined;

async function work(job: Job): Promise<unknown> {
  if ('page' in job) return (await import('../scrape/to-markdown')).toMarkdown(job.page);
  assess ??= createAssess(await loadEngine({ ruleFiles }), stateDir);
  return assess(job.assess);
}

parentPort?.on('message', (job: Job) => {
  const reply = (message: JobReply): void => parentPort?.postMessage(message);
  work(job).then(
    (value) => reply({ value }),
    (error) => reply({ error: messageOf(error) }),
  );
});
