import type { Rendering } from '../../../policy/document/found-url';

const LIMIT_SECONDS = 5;

/** Renders markdown in a thread of its own, since nothing else can stop a renderer that would take minutes. */
export function findUrlsInThread(
  text: string,
  page: string | undefined,
  signal: AbortSignal,
): Promise<Rendering[]> {
  const thread = new Worker(new URL('./find-urls-thread.ts', import.meta.url), { type: 'module' });
  return new Promise<Rendering[]>((resolve, reject) => {
    const overrun = new Error(`reading it took more than the limit of ${LIMIT_SECONDS} seconds`);
    setTimeout(() => reject(overrun), LIMIT_SECONDS * 1000);
    signal.addEventListener('abort', () => reject(signal.reason));
    thread.onmessage = ({ data }) =>
      'error' in data ? reject(new Error(data.error)) : resolve(data.renderings);
    thread.onerror = ({ message }) => reject(new Error(message));
    thread.postMessage({ text, page });
  }).finally(() => thread.terminate());
}
