import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { causeOf } from './disk-fault';

export const PRIVATE_FILE = 0o600;
const PRIVATE_DIRECTORY = 0o700;
const version = v.literal(1);

const RECORDS = {
  /** The gate that is running, or that last ran without a clean stop. */
  running: v.object({ version, pid: v.number(), port: v.number(), instance: v.string() }),
  /** When each app last put a call to the gate. */
  asked: v.object({ version, apps: v.array(v.tuple([v.string(), v.number()])) }),
  /** Written by `sluice gate pair`. Only those who can write here can pair, and no token can. */
  pairing: v.object({ version, secret: v.string(), expiresAt: v.number() }),
  /** The lockdown switch is kept, so that closing the browser does not lift it. */
  browser: v.object({ version, credential: v.string(), lockdown: v.boolean() }),
  /** Hashes of the threads whose text the browser has had, oldest first. */
  followed: v.object({ version, threads: v.array(v.string()) }),
};
type RecordName = keyof typeof RECORDS;
export type StateRecord<Name extends RecordName> = v.InferOutput<(typeof RECORDS)[Name]>;

export function defaultStateDir(): string {
  const { SLUICE_STATE_DIR, XDG_STATE_HOME } = process.env;
  return SLUICE_STATE_DIR || join(XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'sluice');
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Undefined for a file that is absent. */
export function readRecord<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
): v.InferOutput<Schema> | undefined {
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  try {
    return parseOrExplain(schema, JSON.parse(text));
  } catch (error) {
    // The JSON parser's own message would quote the file, which may hold a secret.
    const cause = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
    throw new Error(`${path} is damaged (${cause}); delete it to go on`);
  }
}

export function makePrivateDirectory(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: PRIVATE_DIRECTORY });
  } catch (error) {
    throw new Error(`cannot make ${path}: ${causeOf(error)}`);
  }
}

/** A reader, or a crash, finds the old content or the new, never a part. */
export function writeAtomically(path: string, content: string, mode = PRIVATE_FILE): void {
  const temporary = `${path}.${randomBytes(6).toString('hex')}.tmp`;
  makePrivateDirectory(dirname(path));
  try {
    writeFileSync(temporary, content, { mode, flag: 'wx', flush: true });
    renameSync(temporary, path);
  } catch (error) {
    throw new Error(`cannot write ${path}: ${causeOf(error)}`);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** The files that a gate keeps between runs, and through which its subcommands reach it. */
export class StateDir {
  readonly root: string;

  constructor(path: string) {
    this.root = resolve(path);
  }

  path(...names: string[]): string {
    return join(this.root, ...names);
  }

  /** Makes the token on first use. */
  token(): string {
    const path = this.path('token');
    const known = readIfPresent(path)?.trim();
    if (known === undefined) {
      const token = randomBytes(32).toString('hex');
      writeAtomically(path, token);
      return token;
    }
    if (!/^[\w-]{32,}$/.test(known))
      throw new Error(`${path} holds no usable token; delete it for a new one`);
    chmodSync(path, PRIVATE_FILE);
    return known;
  }

  read<Name extends RecordName>(name: Name): StateRecord<Name> | undefined {
    return readRecord(this.path(`${name}.json`), RECORDS[name]);
  }

  write<Name extends RecordName>(name: Name, record: Omit<StateRecord<Name>, 'version'>): void {
    writeAtomically(this.path(`${name}.json`), `${JSON.stringify({ version: 1, ...record })}\n`);
  }

  remove(name: RecordName): void {
    rmSync(this.path(`${name}.json`), { force: true });
  }
}
