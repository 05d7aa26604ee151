// Asks a Sluice gate about a command-line agent's tool call. `sluice gate setup APP` installs it.
//
//   node sluice-hook.cjs call  AGENT URL TOKEN_FILE SECONDS    before a tool call; denies after SECONDS
//   node sluice-hook.cjs event AGENT URL TOKEN_FILE            after a prompt or a search; never objects
//
// The agents run a call whose hook crashes or is too slow, so every failure here ends in a denial, in time.
// It starts anew for each call: CommonJS and a plain socket load faster than a module and an HTTP client, and
// no proxy setting reroutes a socket, as Bun's HTTP client would.
const { readFileSync } = require('node:fs');
const { connect } = require('node:net');

const UNAVAILABLE = 'The Sluice gate gave no verdict, so the call was denied.';
/** While it holds a call, the gate sends "102 Processing" every five seconds. */
const SILENCE_MS = 15_000;
const EVENT_SECONDS = 5;
/** The gate gives up this much earlier, and says why. */
const MARGIN_SECONDS = 20;
const REPLY = /^(?:HTTP\/1\.1 102 [^\r]*\r\n\r\n)*HTTP\/1\.1 (\d{3}) .*?\r\n\r\n(.*)$/s;

function post({ url, tokenFile }, path, value, seconds) {
  return new Promise((resolve, reject) => {
    const { host, hostname, port } = new URL(url);
    const body = JSON.stringify(value);
    const head = [
      `POST ${path} HTTP/1.1`,
      `host: ${host}`,
      `authorization: Bearer ${readFileSync(tokenFile, 'utf8').trim()}`,
      `content-length: ${Buffer.byteLength(body)}`,
      'connection: close',
    ];
    const socket = connect({ host: hostname, port: Number(port || 80) });
    const giveUp = () => socket.destroy(new Error('the gate did not answer'));
    const deadline = setTimeout(giveUp, seconds * 1000);
    const chunks = [];
    socket.setTimeout(SILENCE_MS, giveUp);
    socket.on('data', (chunk) => chunks.push(chunk));
    socket.on('error', reject);
    socket.on('close', () => {
      clearTimeout(deadline);
      resolve(Buffer.concat(chunks).toString());
    });
    socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  });
}

/** Gives the sentence for the model if the call is denied, and nothing if it may go on. Never rejects. */
async function objection(gate, call, seconds) {
  try {
    const waitSeconds = Math.max(seconds - MARGIN_SECONDS, seconds / 2);
    const [, status, body] = REPLY.exec(
      await post(gate, '/v1/check/agent', { ...call, waitSeconds }, seconds),
    );
    const { verdict, reason } = JSON.parse(body);
    if (status === '200' && verdict === 'allow') return undefined;
    // The model reads the reason, so the findings stay here. Codex ignores a denial whose reason is blank.
    return typeof reason === 'string' && reason.trim() ? reason : UNAVAILABLE;
  } catch {
    return UNAVAILABLE;
  }
}

/** Never rejects: an event that is lost only leaves its URLs without a source. */
async function report(gate, event) {
  await post(gate, '/v1/agent-event', event, EVENT_SECONDS).catch(() => undefined);
}

function deny(agent, reason) {
  const output =
    agent === 'gemini'
      ? { decision: 'deny', reason }
      : {
          hookSpecificOutput: {
            hookEventName: 'PreToolUse',
            permissionDecision: 'deny',
            permissionDecisionReason: reason,
          },
        };
  process.stdout.write(JSON.stringify(output), () => process.exit(0));
}

async function main([kind, agent, url, tokenFile, limit]) {
  const gate = { url, tokenFile };
  const seconds = kind === 'event' ? EVENT_SECONDS : Number(limit);
  const fail = () => (kind === 'event' ? process.exit(0) : deny(agent, UNAVAILABLE));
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
  const reason = await objection(gate, { ...input, project_dir: project }, seconds);
  // An "allow" would waive the agent's own prompt, so no objection is no output.
  if (reason === undefined) process.exit(0);
  deny(agent, reason);
}

module.exports = { objection, report };
if (require.main === module) main(process.argv.slice(2));
