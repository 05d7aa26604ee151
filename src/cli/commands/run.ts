import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import * as v from 'valibot';
import { GateCaller, type Verdict } from '../../gate/http/client';
import { runOffline } from '../../gate/sandbox/run-offline';
import { MAX_DEADLINE_SECONDS } from '../../gate/state/config';
import { defaultStateDir, StateDir } from '../../gate/state/state-dir';
import { shellWord } from '../../library/shell-word';
import { visible, visibleLines } from '../../library/visible';
import { messageOf } from '../../policy/explain-issues';
import { parseApp, type RunFlags, runOptionsOf, withRunOptions } from './gate-options';

// The command's own status is passed on, so these are the ones that `timeout` uses, and that few programs do.
const EXIT_STOPPED = 124;
const EXIT_NO_SANDBOX = 125;
const EXIT_DENIED = 126;
const STATUS_MS = 500;

interface Flags extends RunFlags {
  stateDir: string;
  app: string;
  thread?: string;
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('have the gate judge a command, and run it in a sandbox with no network')
    .argument('<command...>', 'after --, a program and its arguments, or one line for the shell')
    .option('--state-dir <dir>', "the running gate's state directory", defaultStateDir())
    .option('--app <name>', 'the app whose policy applies', parseApp, 'run')
    .option('--thread <id>', "the app's id of the conversation that the command is for");
  return withRunOptions(command).action(async (words: string[], flags: Flags) => {
    const [status, message] = await run(
      words.length > 1 ? words.map(shellWord).join(' ') : words.join(),
      flags,
    );
    if (message) console.error(`sluice: ${visibleLines(message)}`);
    process.exitCode = status;
  });
}

async function run(line: string, flags: Flags): Promise<[status: number, message?: string]> {
  const state = new StateDir(flags.stateDir);
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupted.abort());
  const gate = new GateCaller(state, flags.app);
  const judged = new AbortController();
  void announceWait(gate, judged.signal);
  try {
    const end = await runOffline(line, runOptionsOf(flags), {
      state,
      gate,
      onVerdict: () => judged.abort(),
      who: { thread: flags.thread, waitSeconds: MAX_DEADLINE_SECONDS },
      signal: interrupted.signal,
      input: process.stdin.isTTY ? undefined : process.stdin,
      write: (stream, chunk) => void process[stream].write(chunk),
    });
    if ('denial' in end) return [EXIT_DENIED, explain(end.denial)];
    for (const notice of end.setAside ?? []) console.error(`sluice: ${visible(notice)}`);
    return end.stopped ? [EXIT_STOPPED, `the command was stopped: ${end.stopped}`] : [end.exitCode];
  } catch (error) {
    return [EXIT_NO_SANDBOX, `the command was not run: ${messageOf(error)}`];
  } finally {
    judged.abort();
  }
}

/** A gate that is merely slow holds no call, and is not worth a line in the command's output. */
async function announceWait(gate: GateCaller, signal: AbortSignal): Promise<void> {
  const Holding = v.object({ pending: v.pipe(v.number(), v.minValue(1)) });
  try {
    do await sleep(STATUS_MS, undefined, { signal });
    while (!v.is(Holding, await gate.ask('/v1/status', { signal, timeout: MAX_DEADLINE_SECONDS * 1000 })));
    console.error("sluice: waiting for approval. Answer in Sluice's popup in your browser, or press Ctrl-C.");
  } catch {
    // The verdict has come, or will say what is wrong with the gate.
  }
}

function explain({ code, reason, error }: Verdict): string {
  const advice =
    code === 'no-browser' &&
    'Pair one with "sluice gate pair". To run clean commands unasked, allow the tool run_offline in gate.yaml.';
  return [reason, error && `(${error})`, advice].filter(Boolean).join(' ');
}
