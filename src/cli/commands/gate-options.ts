import { type Command, InvalidArgumentError } from 'commander';
import * as v from 'valibot';
import type { RunOptions } from '../../gate/sandbox/run-offline';
import { AppNameSchema, MAX_DEADLINE_SECONDS } from '../../gate/state/config';
import { append } from '../repeatable';

const MAX_RUN_SECONDS = 86_400;

export interface RunFlags {
  workspace?: string;
  read?: string[];
  env?: string[];
  timeout: number;
  maxOutput: number;
}

/** The sandbox's options, which `sluice run` and `sluice gate mcp` share. */
export function withRunOptions(command: Command): Command {
  return command
    .option('--workspace <dir>', 'where a command starts, and the only place where it can write')
    .option('--read <dir>', 'a further directory that it can read; repeatable', append)
    .option('--env <name>', 'a further variable that it inherits; repeatable', addVariable)
    .option('--timeout <seconds>', 'when it is stopped', (text) => parseSeconds(text, MAX_RUN_SECONDS), 120)
    .option('--max-output <bytes>', 'how much it may print before it is stopped', parseBytes, 1 << 20);
}

export function runOptionsOf({
  workspace = '.',
  read = [],
  env = [],
  timeout,
  maxOutput,
}: RunFlags): RunOptions {
  return { workspace, read, env, timeoutSeconds: timeout, outputBytes: maxOutput };
}

export function parseApp(text: string): string {
  if (!v.is(AppNameSchema, text)) throw new InvalidArgumentError('Use small letters, digits and hyphens.');
  return text;
}

export function parseWait(text: string): number {
  return parseSeconds(text, MAX_DEADLINE_SECONDS);
}

function parseSeconds(text: string, most: number): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= most) return seconds;
  throw new InvalidArgumentError(`Use more than 0 and at most ${most}.`);
}

function parseBytes(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Use a whole number above 0.');
  return Number(text);
}

function addVariable(name: string, earlier?: string[]): string[] {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw new InvalidArgumentError("Use a variable's name, without a value.");
  return append(name, earlier);
}
