import browser from 'webextension-polyfill';
import { READER_PORT } from './reader-port';
import { DOCUMENT_LIMITS, type Reading } from './reading';

const IDLE_MS = 30_000;

/** Reads each file in a thread of its own, which ends with it and so gives all of its memory back. */
export function serveReadings(): void {
  let running = 0;
  // Chromium would keep the page for good. Firefox ends it with the background.
  const closeWhenIdle = (): number => window.setTimeout(() => window.close(), IDLE_MS);
  let idle = closeWhenIdle();

  browser.runtime.onConnect.addListener((port) => {
    if (port.name !== READER_PORT) return;
    running++;
    clearTimeout(idle);
    const thread = new Worker(new URL('./reader-thread.ts', import.meta.url), { type: 'module' });
    const answer = (reading: Reading): void => {
      thread.terminate();
      port.postMessage(reading);
    };
    const timer = setTimeout(() => answer({ text: '', problem: 'too-slow' }), DOCUMENT_LIMITS.milliseconds);
    // PDF.js posts a greeting of its own when it finds itself in a worker.
    thread.onmessage = ({ data }) => data?.reading && answer(data.reading);
    thread.onerror = () => answer({ text: '', problem: 'failed' });
    port.onMessage.addListener((part) => thread.postMessage(part));
    port.onDisconnect.addListener(() => {
      thread.terminate();
      clearTimeout(timer);
      if (--running === 0) idle = closeWhenIdle();
    });
  });
}
