import type { Origin } from './conversation/origin';
import type { Written } from './detector-api';
import type { Evidence, Finding } from './evidence';
import type { ToolCall, WebRequest } from './request';

/** The private text of one conversation, indexed as it grows. */
export interface PrivateText {
  /** Adding a text twice is free. */
  add(text: string, origin: Origin): void;
  /** True once the oldest text has been dropped to stay within the limit. */
  readonly overflowed: boolean;
}

/** What the person typed, or a search or a page supplied. */
export interface Sources {
  hasUrl(url: string): boolean;
  /** Whether some sourced URL is on this host. */
  hasHost(hostname: string): boolean;
}

export interface Context {
  /** Origin of the protected site. */
  site?: string;
  text?: PrivateText;
  /** For the addresses that a request wraps, as a source's icon or a proxied image does. */
  sources?: Sources;
}

export interface Subject extends WebRequest {
  /** The person or a search wrote this URL, so words that it shares with the conversation are no evidence. */
  sourced?: boolean;
  /** The person trusts this link's host with their own words. Codes, secrets, terms and other text still count. */
  takesOwnWords?: boolean;
}

/** Who vouches for the places that a tool call names. */
export interface CallKnowledge {
  isSourced?(url: string): boolean;
  /** Whether the person typed this recipient or account, or has allowed it. */
  isChosen?(destination: string): boolean;
  /** The fetched page whose text gave this address or host before any other text did. */
  pageThatNamed?(destination: string): string | undefined;
}

/** A destination that the person never named, and that first stood in the prose of an outside text. Not redacted. */
export interface Dictated {
  value: string;
  /** Completes "text from …". */
  origin: string;
}

export interface CallEvidence extends Evidence {
  dictated?: Dictated[];
  written?: readonly Written[];
  /** Set if ordinary work explains all that was found. These are the findings on the text that it carries. */
  explained?: Finding[];
}

/** Numbers that the policy takes from the rule files. */
export interface Tuning {
  /** Unasked loads per registrable domain and conversation. */
  budgetPerDomain: number;
  /** Unasked loads per conversation. */
  budgetOverall: number;
  /** Unasked loads per registrable domain of URLs taken from a fetched page's text. They do not recover. */
  budgetFromPages: number;
  /** The time in which an empty budget fills again. */
  budgetRecoveryMs: number;
  /** How long a URL must stay unchanged before it is judged. */
  settleMs: number;
}

/** No method throws: bad input and internal failures come back as `block` with an `error`. */
export interface Engine {
  /** SHA-256 of the rules in force, in hex. */
  readonly rulesHash: string;
  readonly tuning: Tuning;
  createPrivateText(): PrivateText;
  inspect(subject: Subject, context?: Context): Evidence;
  /**
   * Judges one answer's requests together and returns one result for each of `subjects`.
   * `earlier` holds that answer's requests that were judged before; they count towards the set.
   */
  inspectSet(subjects: readonly Subject[], context?: Context, earlier?: readonly Subject[]): Evidence[];
  inspectTool(call: ToolCall, context?: Context, known?: CallKnowledge): CallEvidence;
  /**
   * `quiet`: strangers cannot read this host's logs. `quiet-page`: the same holds for this search or article, when a
   * person opens it. `allowed`: a rule allows this host, as a grant would. Evidence counts on all three.
   * `blocked`: a rule blocks this host, or a domain above it.
   */
  hostListing(url: string): HostListing | undefined;
  /** A form of the URL that is safe to store: nothing private, in the clear or encoded, in the host either. */
  redactUrl(url: string, context?: Context): string;
  /** The text with secrets, personal data, terms and conversation text masked, encoded forms included. */
  redactText(text: string, context?: Context): string;
  /** Frees the compiled patterns. */
  dispose(): void;
}

export interface RuleFile {
  /** Named in errors. */
  name: string;
  content: string | Uint8Array;
}

export interface EngineOptions {
  /** Laid over the shipped rules, in order. */
  ruleFiles?: readonly RuleFile[];
  /** The person's protected terms. */
  terms?: readonly string[];
}

export type HostListing = 'quiet' | 'quiet-page' | 'allowed' | 'blocked';
