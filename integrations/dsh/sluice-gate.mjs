// A DeepSeek Harness plugin that asks a Sluice gate about every tool call. `sluice gate setup dsh` installs it.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

const WAIT_SECONDS = 600;
/** The gate gives up first, and says why. */
const TIMEOUT_MS = (WAIT_SECONDS + 20) * 1000;
const UNAVAILABLE = 'The Sluice gate gave no verdict, so the call was denied.';

export const name = 'sluice-gate';

/** @param {{ url: string, tokenFile: string }} config */
export function apply(ctx, config) {
  ctx.on(
    'tools/pre-execute',
    async (call, next) => {
      const reason = await objection(call, config).catch((error) => {
        if (!call.signal?.aborted) console.error(`sluice-gate: ${error.message}`);
        return UNAVAILABLE;
      });
      // An allow is no more than the lack of an objection: the harness's own checks still run.
      return reason === undefined ? next() : { kind: 'deny', reason };
    },
    // A listener that answers without calling `next` hides the call from those behind it.
    { prepend: true },
  );
}

/** The gate counts calls by run. Where the turn cannot be found, the whole session is one run, so the cap holds. */
function runOf(session) {
  // 0.1.0 has `events`, and 0.1.5 `snapshotEvents()`.
  const events = session.snapshotEvents?.() ?? session.events;
  return String(events?.findLast((event) => event.type === 'turn/start')?.data.turn ?? 'session');
}

async function objection(call, { url, tokenFile }) {
  const session = call.agent?.session;
  const header = session?.header ?? {};
  const body = JSON.stringify({
    tool: call.name,
    args: call.arguments,
    workspace: header.cwd,
    thread: header.id,
    // A chat that the person forked has a parent session too, but is a conversation of its own.
    parent: header.origin === 'subagent' ? header.parentSession : undefined,
    run: session && runOf(session),
    waitSeconds: WAIT_SECONDS,
  });
  const token = (await readFile(tokenFile, 'utf8')).trim();
  // `fetch` would give up after five minutes, and may be routed through a proxy.
  const sent = request(new URL('/v1/check', url), {
    method: 'POST',
    agent: false,
    timeout: TIMEOUT_MS,
    signal: call.signal,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
  });
  sent.on('timeout', () => sent.destroy(new Error('the gate did not answer')));
  const [response] = await once(sent.end(body), 'response');
  const result = await json(response);
  if (response.statusCode === 200 && result.verdict === 'allow') return undefined;
  if (result.error) console.error(`sluice-gate: ${result.error}`);
  // The model reads the reason, so the findings stay here.
  return typeof result.reason === 'string' ? result.reason : UNAVAILABLE;
}
