import type { EngineOptions } from '../engine/engine-api';
import type { Channel } from '../engine/request';
import type { CaseInput } from '../policy/verdict/case';
import { judgeCase } from '../policy/verdict/judge-case';
import type { Mode } from '../policy/verdict/mode';
import { loadEngine } from './load-engine';
import { type Result, resultOf } from './result';
import { scanDocument } from './scan';

/** What is known about the chat that a request or a document comes from. */
export interface Setting {
  /** The chat's origin, such as `https://chat.example`. */
  site?: string;
  /** `standard` unless given. */
  mode?: Mode;
  conversation?: {
    /** What the person typed. */
    user?: string[];
    /** Notes, files and memory that the model has seen. */
    private?: string[];
    /** URLs that a search returned. */
    sources?: string[];
    /** Has no effect: every conversation counts as one that outside content may steer. */
    exposed?: boolean;
  };
}

export interface RequestDetails {
  /** `image` unless given. */
  channel?: Channel;
  method?: string;
  body?: string;
  contentType?: string;
}

/** One URL, one answer's URLs, or a tool call: a line of `sluice check --jsonl`. */
export type Case = Setting &
  (
    | ({ url: string } & RequestDetails)
    | ({ urls: string[] } & RequestDetails)
    | { tool: string; args?: unknown; workspace?: string }
  );

export interface ScanOptions extends Setting {
  /** Guessed from the start of the text unless given. */
  format?: 'markdown' | 'html';
}

export interface ScanResult extends Result {
  /** Exactly as it would be requested, and so not safe to log. */
  url: string;
  channel: Channel;
  /** Counts from 1. */
  line: number;
}

export interface Sluice {
  /** SHA-256 of the rules in force, in hex. */
  readonly rulesHash: string;
  /** Judges a case by itself. It never throws: bad input gives `block` with an `error`. */
  check(input: Case): Result;
  /** Judges every URL in markdown or HTML, as one answer. Rejects if the document cannot be read whole. */
  scan(text: string, options?: ScanOptions): Promise<ScanResult[]>;
  /** Masks secrets, personal data and protected terms, encoded forms included. */
  redact(text: string): string;
  /** Frees the compiled patterns. */
  dispose(): void;
}

/** Loads the shipped rules and any of your own. Rejects with a `RuleError` if a rule file cannot be used. */
export async function createSluice(options: EngineOptions = {}): Promise<Sluice> {
  const engine = await loadEngine(options);
  return {
    get rulesHash() {
      return engine.rulesHash;
    },
    check: (input) => resultOf(judgeCase(engine, input satisfies CaseInput)),
    async scan(text, scanOptions = {}) {
      return (await scanDocument(engine, text, scanOptions)).map(({ decision, ...found }) => ({
        ...found,
        ...resultOf(decision),
      }));
    },
    redact: (text) => engine.redactText(text),
    dispose: () => engine.dispose(),
  };
}
