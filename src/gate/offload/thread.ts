import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../policy/explain-issues';
import type { Assess } from '../judging/assess';
import type { Job, JobReply, ThreadData } from './jobs';

const { ruleFiles, stateDir } = workerData as ThreadData;
let assess: Assess | undefined;

/** A thread gets one kind of job, and loads only what that needs. */
async function work(job: Job): Promise<unknown> {
  if ('page' in job) return (await import('../scrape/to-markdown')).toMarkdown(job.page);
  if (!assess) {
    const [{ createAssess }, { loadEngine }] = await Promise.all([
      import('../judging/assess'),
      import('../../library/load-engine'),
    ]);
    assess = createAssess(await loadEngine({ ruleFiles }), stateDir);
  }
  return assess(job.assess);
}

parentPort?.on('message', (job: Job) => {
  const reply = (message: JobReply): void => parentPort?.postMessage(message);
  work(job).then(
    (value) => reply({ value }),
    (error) => reply({ error: messageOf(error) }),
  );
});
