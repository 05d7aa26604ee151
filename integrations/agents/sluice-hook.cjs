// Asks a Sluice gate about a command-line agent's tool call. `sluice gate setup APP` installs it.
//
//   node sluice-hook.cjs call  AGENT URL TOKEN_FILE SECONDS    before a tool call; denies after SECONDS
//   node sluice-hook.cjs event AGENT URL TOKEN_FILE            after a prompt or a search; never objects
//
// The agents run a call whose hook crashes or is too slow, so every failure here ends in a denial, in time.
// It starts anew for each call: CommonJS and a plain socket load faster than a module and an HTTP client, and
// no proxy setting reroutes a socket, as Bun's HTTP client would.
const { createHash, createHmac, randomBytes } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { connect } = require('node:net');

const UNAVAILABLE = 'The Sluice gate gave no verdict, so the call was denied.';
/** While it holds a call, the gate sends "102 Processing" every five seconds. */
const SILENCE_MS = 15_000;
const EVENT_SECONDS = 5;
/** The gate gives up this much earlier, and says why. */
const MARGIN_SECONDS = 20;
const NOT_THE_GATE = `${UNAVAILABLE} The program on its port did not prove that it is the gate.`;
const MAX_REPLY_BYTES = 1 << 20;
const HEAD = /^(?:HTTP\/1\.1 102 [^\r]*\r\n\r\n)*HTTP\/1\.1 ([2-5]\d\d) (.*?)\r\n\r\n/s;

/** Sends a request, and reads one reply, which has a length. */
function exchange(socket, lines, body = '') {
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const take = (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.length > MAX_REPLY_BYTES) socket.destroy();
      const [head, status, fields] = HEAD.exec(received.toString('latin1')) ?? [];
      if (!head) return;
      const field = (name) => new RegExp(`\n${name}: (\\w+)`, 'i').exec(fields)?.[1];
      if (received.length < head.length + Number(field('content-length') ?? 0)) return;
      socket.off('data', take);
      resolve({ status, signature: field('sluice-signature'), body: received.toString('utf8', head.length) });
    };
    socket.on('data', take).on('error', reject);
    socket.on('close', () => reject(new Error('the gate did not answer')));
    socket.write(`${lines.join('\r\n')}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  });
}

/**
 * Any program can take the port while the gate is down. So the token is never sent: the gate first proves that it
 * has it, and then the call and the reply are signed with it.
 */
async function post({ url, tokenFile }, path, value, seconds) {
  const { host, hostname, port } = new URL(url);
  const token = readFileSync(tokenFile, 'utf8').trim();
  const body = JSON.stringify(value);
  const socket = connect({ host: hostname, port: Number(port || 80) });
  const deadline = setTimeout(() => socket.destroy(), seconds * 1000);
  socket.setTimeout(SILENCE_MS, () => socket.destroy());
  try {
    const own = randomBytes(16).toString('hex');
    const challenge = `/v1/proof?app=${/^.*(?=\.)/.exec(token) ?? ''}&nonce=${own}`;
    const offer = await exchange(socket, [`GET ${challenge} HTTP/1.1`, `host: ${host}`]);
    const { nonce, proof } = JSON.parse(offer.body);
    const sign = (text) => createHmac('sha256', token).update(`${own} ${nonce} ${text}`).digest('hex');
    if (proof !== sign('gate')) throw new Error(NOT_THE_GATE);
    const digest = createHash('sha256').update(body).digest('hex');
    const authorization = `authorization: Sluice ${digest} ${sign(`call ${path} ${digest}`)}`;
    const reply = await exchange(socket, [`POST ${path} HTTP/1.1`, `host: ${host}`, authorization], body);
    if (reply.signature !== sign(`reply ${reply.body}`)) throw new Error(NOT_THE_GATE);
    return reply;
  } finally {
    clearTimeout(deadline);
    socket.destroy();
  }
}

/**
 * Gives nothing if the call may go on. Otherwise `reason` is the sentence for the model, or with `askAgent` for the
 * person, to whom the agent is to put the question. Never rejects.
 */
async function judge(gate, call, seconds) {
  try {
    const waitSeconds = Math.max(seconds - MARGIN_SECONDS, seconds / 2);
    const { status, body } = await post(gate, '/v1/check/agent', { ...call, waitSeconds }, seconds);
    const { verdict, reason, askAgent } = JSON.parse(body);
    if (status === '200' && verdict === 'allow') return undefined;
    // The model reads the reason, so the findings stay here. Codex ignores a denial whose reason is blank.
    return typeof reason === 'string' && reason.trim() ? { reason, askAgent } : { reason: UNAVAILABLE };
  } catch (error) {
    return { reason: error.message === NOT_THE_GATE ? NOT_THE_GATE : UNAVAILABLE };
  }
}

/** Gives the sentence for the model if the call is denied, and nothing if it may go on. Never rejects. */
async function objection(gate, call, seconds) {
  return (await judge(gate, call, seconds))?.reason;
}

/** Never rejects: an event that is lost only leaves its URLs without a source. */
async function report(gate, event) {
  await post(gate, '/v1/agent-event', event, EVENT_SECONDS).catch(() => undefined);
}

function refuse(agent, { reason, askAgent }) {
  const output =
    agent === 'gemini'
      ? { decision: 'deny', reason }
      : {
          hookSpecificOutput: {
            hookEventName: 'PreToolUse',
            // Codex runs a call for which a hook says "ask".
            permissionDecision: askAgent === true && agent === 'claude-code' ? 'ask' : 'deny',
            permissionDecisionReason: reason,
          },
        };
  process.stdout.write(JSON.stringify(output), () => process.exit(0));
}

async function main([kind, agent, url, tokenFile, limit]) {
  const gate = { url, tokenFile };
  const seconds = kind === 'event' ? EVENT_SECONDS : Number(limit);
  const fail = () => (kind === 'event' ? process.exit(0) : refuse(agent, { reason: UNAVAILABLE }));
  process.on('uncaughtException', fail);
  // This also covers an input that never ends.
  setTimeout(fail, seconds * 1000);
  const chunks = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  const input = JSON.parse(Buffer.concat(chunks).toString());
  if (kind === 'event') {
    await report(gate, input);
    process.exit(0);
  }
  // Claude Code's `cwd` follows its shell. The other two would only have inherited this variable.
  const project = agent === 'claude-code' ? process.env.CLAUDE_PROJECT_DIR : undefined;
  const refusal = await judge(gate, { ...input, project_dir: project }, seconds);
  // An "allow" would waive the agent's own prompt, so no objection is no output.
  if (!refusal) process.exit(0);
  refuse(agent, refusal);
}

module.exports = { objection, report };
if (require.main === module) main(process.argv.slice(2));
