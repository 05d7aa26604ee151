import type { Dictated } from '../../engine/engine-api';
import type { Finding, View } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import type { ToolKind } from '../../engine/tools/catalogue';
import type { Mention } from '../conversation/mentions';
import type { CallScope } from '../tools/call-scope';
import type { DefinitionReview } from '../tools/definition-review';
import type { Basis } from '../verdict/decision';

export type PendingSubject =
  | { kind: 'request'; url: string; method: string; body?: string }
  /** `args` is the exact JSON that would run. */
  | { kind: 'tool'; tool: string; args: string };

/** An attached file that was not read, or else the part of a conversation that is not followed or was dropped. */
export type Unseen = 'file' | 'conversation';

/** Something that waits for the person. It holds private data in the clear, so it never goes to disk. */
export interface PendingItem {
  /** Single use, and replaced whenever the item changes, so an answer is always to what was shown. */
  id: string;
  /** Stays the same while the item changes, as when its URL is still streaming. */
  key: string;
  /** The protected origin, or the name of the agent whose call the gate holds. */
  site: string;
  tabId?: number;
  frameId?: number;
  /** From a private window: nothing about it may be stored. */
  incognito?: boolean;
  /** Equal for the items of one answer, or of one agent run. */
  group: string;
  subject: PendingSubject;
  channel: Channel;
  /** The destination, with its port. For a tool call without one, the tool's name. */
  host: string;
  verdict: 'ask' | 'block';
  basis: Basis;
  /** Whether the person may let it out. */
  overridable: boolean;
  score: number;
  findings: Finding[];
  views: View[];
  error?: string;
  /** Why the gate asks, when that is not evidence. */
  note?: string;
  /** It is no call: allowing it accepts these definitions for good. */
  review?: DefinitionReview;
  /** What the gate takes the tool for, which may be under another name. */
  toolKind?: ToolKind;
  /** What the person may allow along with this call, the narrowest first. */
  scopes?: CallScope[];
  /** The outside text that first named `host`, if Sluice saw it. */
  mention?: Mention;
  /** The destinations of a call that the person never named, with the outside text that first gave each. */
  dictated?: Dictated[];
  /** What a call takes to a recipient or a store that ordinary work explains, such as "words from notes.md". */
  carries?: string[];
  /** The files that a command names and that the agent wrote, by their paths. */
  scripts?: Record<string, string>;
  /** It may change the agent's memory, persona or skills, and takes an answer of its own. */
  changesAgent?: boolean;
  /** Only the person's own words hold this link, and they can trust its host with those. */
  offersOwnWords?: boolean;
  /** The origins that "Always allow" would cover. Empty when there is nothing to grant. */
  grantOrigins: string[];
  /** Why there are none, though the host could have a grant: outside text named it, or the chat has tried a leak. */
  mayNotLast?: 'dictated' | 'leak';
  /** What the model may know and Sluice does not. */
  unseen?: Unseen;
  /** Sluice has seen all of this conversation's searches, and so knows that none returned the address. */
  searchesKnown?: boolean;
  /** The undeclared tool that returned this picture's address. The person is asked whether it searches the web. */
  foundBy?: string;
  /** The person is asked whether this origin is the chat's own server. "Always allow" says that it is. */
  server?: string;
  /** Set when something is stuck until the answer. At this time it is denied. */
  heldUntil?: number;
  changedAt: number;
}

/** Whether the item has been refused already, so that nothing waits for an answer. An element can still load. */
export function isDenied({ heldUntil, channel, review }: PendingItem): boolean {
  return heldUntil === undefined && !review && ['tool', 'fetch', 'websocket'].includes(channel);
}

/** Whether anything stands against the item, now or from before. */
export function hasEvidence({ findings, basis, error }: PendingItem): boolean {
  return findings.length > 0 || basis === 'stopped-before' || error !== undefined;
}
