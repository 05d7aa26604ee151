import type { ToolCall } from './request';

/** Offsets are UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/** A rule's `options`, as written in its file. */
export type DetectorOptions = Readonly<Record<string, unknown>>;

/** Where a candidate stands: the decoded text, and the candidate's span in it. */
export interface Surroundings extends Span {
  text: string;
  /** The kind of place that the text came from, such as `path`, `query` or `argument`. */
  where: string;
}

/** Says whether what a pattern matched (its first group, if it has one) is real: a checksum, a range. */
export type Validator = (value: string, around: Surroundings) => boolean;

/** Finds values in one decoded text. Its cost must be linear in the text's length. */
export type TextDetector = (text: string, options: DetectorOptions, where: string) => readonly Span[];

export interface ToolHit {
  /** The text that the hit is in, such as the command. It is shown to the person and never stored. */
  text: string;
  span?: Span;
  /** Stored in the log, so it holds fixed words only, such as "rm -rf". */
  excerpt: string;
  /** Such as "command". */
  place?: string;
}

/** Every rule gets the same `call` object for one inspection, so its parse can be cached. */
export type ToolDetector = (call: ToolCall, options: DetectorOptions) => readonly ToolHit[];

/** Returns `length` characters of `alphabet`. The same example always draws the same characters. */
export type Draw = (alphabet: string, length: number) => string;

/** Makes a valid made-up value for `{make:name}` in a rule's examples. */
export type SampleMaker = (draw: Draw) => string;

/**
 * - `sent`: a destination may get it.
 * - `kept`: it is a command, a local path or a handle. Only secrets, terms and the URLs in it count.
 * - `note`: it is for the person or the tool's own model, and nothing in it is requested.
 */
export type Fate = 'sent' | 'kept' | 'note';

/** A program that a command starts, with its arguments, once quoting and variables are resolved. */
export interface Started {
  words: readonly string[];
  /** Its arguments may be a command that it runs, as those of `docker exec` are. */
  mayWrap: boolean;
}

/** Text that a call puts into a file. */
export interface Written {
  path: string;
  text: string;
  change: 'whole' | 'append' | { replaces: string };
}

/** What a tool call does, as far as the search for data needs to know. */
export interface CallFacts {
  /** The shell commands in it, as written. */
  commands: readonly string[];
  /** False if it is known to stay on the machine. Its arguments are then not searched for data or URLs. */
  reachesNetwork: boolean;
  /** Web addresses that it would fetch and that lack a scheme in its arguments, made whole. */
  urls?: readonly string[];
  /** One of its arguments is a command or code. */
  runsProgram: boolean;
  /** One of its arguments is named as a web address. */
  hasAddress: boolean;
  started: readonly Started[];
  written: readonly Written[];
  /** What its commands and code hand to another machine, besides those addresses. */
  sent: readonly string[];
  /** Says which arguments a destination may get as they stand. */
  fateOf(name: string, value: string): Fate;
}

/** What rule files can name. */
export interface Registry {
  validators?: Readonly<Record<string, Validator>>;
  textDetectors?: Readonly<Record<string, TextDetector>>;
  toolDetectors?: Readonly<Record<string, ToolDetector>>;
  describeCall?: (call: ToolCall) => CallFacts;
  samples?: Readonly<Record<string, SampleMaker>>;
}
