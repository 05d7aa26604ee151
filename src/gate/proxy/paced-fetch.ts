import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { version } from '../../../package.json';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from './messages';

const NO_BODY = [204, 205, 304];

/**
 * A `fetch` that reads each part of a response only once `ready` resolves, and breaks off at a message that is too
 * large. It follows no redirect. Node 20's own keeps reading while it is paused, so a flood of small events takes it
 * quadratic time, and it gives up on a tool after five minutes.
 */
export async function pacedFetch(url: URL, init: RequestInit, ready: () => Promise<void>): Promise<Response> {
  const sent = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, {
    method: init.method,
    headers: { 'user-agent': `sluice/${version}`, ...Object.fromEntries(new Headers(init.headers)) },
    signal: init.signal ?? undefined,
  });
  // From here on, a failure also ends the body, whose reader is told.
  sent.on('error', () => undefined);
  const [response] = (await once(sent.end(init.body), 'response')) as [IncomingMessage];
  const { statusCode: status = 0, statusMessage: statusText, headersDistinct } = response;
  const headers = Object.entries(headersDistinct).map(([name, values]): [string, string] => [
    name,
    String(values?.join(', ')),
  ]);
  if (NO_BODY.includes(status)) response.resume();
  const body = NO_BODY.includes(status) ? null : chunksOf(response, ready);
  return new Response(body as BodyInit | null, { status, statusText, headers });
}

async function* chunksOf(response: IncomingMessage, ready: () => Promise<void>): AsyncGenerator<Buffer> {
  const isEvents = /^text\/event-stream/i.test(response.headers['content-type'] ?? '');
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    const endsEvent = isEvents && (chunk.includes('\n\n') || chunk.includes('\n\r\n'));
    size = endsEvent ? 0 : size + chunk.length;
    if (size > MAX_MESSAGE_BYTES) throw new Error(TOO_LARGE);
    await ready();
    // A server that never pauses would otherwise keep signals and timers from their turn.
    await nextTurn();
    yield chunk;
  }
}
