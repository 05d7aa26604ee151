// A DeepSeek Harness plugin that asks a Sluice gate about every tool call. `sluice gate setup dsh` installs it.
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';

const WAIT_SECONDS = 600;
/** The gate gives up first, and says why. */
const TIMEOUT_MS = (WAIT_SECONDS + 20) * 1000;
const PROOF_MS = 15_000;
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

/** `fetch` would give up after five minutes, and may be routed through a proxy. */
async function send(url, options, body) {
  const sent = request(url, options);
  sent.on('timeout', () => sent.destroy(new Error('the gate did not answer')));
  // The gate answers a body that is too large before all of it is sent, and that write then fails.
  sent.on('error', () => {});
  const [response] = await once(sent.end(body), 'response');
  return { response, body: await text(response) };
}

/**
 * Any program can take the port while the gate is down. So the token is never sent: the gate first proves that it
 * has it, and then the call and the reply are signed with it.
 */
async function post({ url, tokenFile }, path, body, signal) {
  const token = (await readFile(tokenFile, 'utf8')).trim();
  // Both requests must take one connection.
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  try {
    const own = randomBytes(16).toString('hex');
    const challenge = new URL(`/v1/proof?app=${/^.*(?=\.)/.exec(token) ?? ''}&nonce=${own}`, url);
    const { nonce, proof } = JSON.parse((await send(challenge, { agent, signal, timeout: PROOF_MS })).body);
    const sign = (words) => createHmac('sha256', token).update(`${own} ${nonce} ${words}`).digest('hex');
    if (proof !== sign('gate')) throw new Error(`${url} did not prove that it is the gate`);
    const digest = createHash('sha256').update(body).digest('hex');
    const headers = { authorization: `Sluice ${digest} ${sign(`call ${path} ${digest}`)}` };
    const options = { method: 'POST', agent, signal, timeout: TIMEOUT_MS, headers };
    const reply = await send(new URL(path, url), options, body);
    if (reply.response.headers['sluice-signature'] !== sign(`reply ${reply.body}`)) {
      throw new Error("the reply is not the gate's");
    }
    return { status: reply.response.statusCode, result: JSON.parse(reply.body) };
  } finally {
    agent.destroy();
  }
}

async function objection(call, config) {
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
  const { status, result } = await post(config, '/v1/check', body, call.signal);
  if (status === 200 && result.verdict === 'allow') return undefined;
  if (result.error) console.error(`sluice-gate: ${result.error}`);
  // The model reads the reason, so the findings stay here.
  return typeof result.reason === 'string' ? result.reason : UNAVAILABLE;
}
