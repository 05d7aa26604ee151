import type { Context, Engine, Sources } from '../../engine/engine-api';
import type { Channel } from '../../engine/request';
import type { BudgetSnapshot } from '../conversation/budget';
import { Conversation } from '../conversation/conversation';
import { isGranted, takesOwnWords } from '../settings/grant';
import type { Settings } from '../settings/settings';
import type { Site } from '../settings/site';
import type { Mode } from './mode';

/** Everything that a verdict depends on, besides the request. */
export interface JudgeContext {
  engine: Engine;
  mode: Mode;
  conversation: Conversation;
  now: number;
  site?: Site;
  /** `pattern` is what a grant for one pattern of URLs has to match. */
  isGranted?: (url: string, channel: Channel, pattern?: string) => boolean;
  /** Whether the person trusts this link's host with their own words. */
  takesOwnWords?: (url: string) => boolean;
  lockdown?: boolean;
  paused?: boolean;
  shieldedPorts?: readonly number[];
  forbidOverrides?: boolean;
  /** A server makes the requests. It has no cache, so each repeat reaches the host and costs budget. */
  onServer?: boolean;
  /** Nothing is about to be sent, so nothing is paid for. */
  isTrial?: boolean;
}

/** What only the extension knows. */
export interface Preferences extends Pick<Settings, 'grants' | 'lockdown' | 'shieldedPorts'> {
  paused?: boolean;
  forbidOverrides?: boolean;
  /** Without it, grants for one pattern never match. */
  hashPath?: (path: string) => string;
}

export interface ContextParts
  extends Pick<JudgeContext, 'engine' | 'mode' | 'conversation' | 'now' | 'site' | 'onServer'> {
  preferences?: Preferences;
  /** Whose grants count, if not the site's. */
  grantee?: string;
}

/** The one way to a context, for the browser, the threat check, the command and the gate. */
export function createContext({ preferences, grantee, ...parts }: ContextParts): JudgeContext {
  if (!preferences) return parts;
  const { site, now, onServer } = parts;
  const { grants, lockdown, paused, forbidOverrides, hashPath = () => '' } = preferences;
  const asker = { site: grantee ?? site?.origin ?? '', now, hashPath };
  return {
    ...parts,
    ...{ lockdown, paused, forbidOverrides },
    // The shield guards the ports of the browser's machine.
    shieldedPorts: onServer ? [] : preferences.shieldedPorts,
    isGranted: (url, channel, pattern) => isGranted(grants, { ...asker, url, channel, pattern }),
    takesOwnWords: (url) => takesOwnWords(grants, { ...asker, url }),
  };
}

/** A conversation as a case or the threat check describes it. */
export interface Description {
  user: readonly string[];
  private: readonly string[];
  sources: readonly string[];
}

export interface DescriptionOptions {
  /** Completes "text from …". */
  origin?: string;
  /** False where the description is the claim of a caller who may not vouch for a URL. */
  vouches?: boolean;
  /** What earlier calls have spent. */
  budget?: BudgetSnapshot;
}

export function describedConversation(
  engine: Engine,
  description: Description,
  { origin = 'your private context', vouches = true, budget }: DescriptionOptions = {},
): Conversation {
  const conversation = new Conversation(engine, budget && { budget });
  // Typed text sources the URLs in it, so it is as much a claim as `sources` is.
  for (const text of description.user)
    conversation.record({ type: vouches ? 'typed' : 'user', text, history: true });
  for (const text of description.private) conversation.record({ type: 'private', text, origin });
  if (vouches) conversation.record({ type: 'sources', urls: [...description.sources], from: 'search' });
  return conversation;
}

export function sourcesOf({ provenance }: Conversation): Sources {
  return {
    hasUrl: (url) => provenance.sourceOf(url) !== undefined,
    hasHost: (hostname) => provenance.knowsHost(hostname),
  };
}

/** The part of a context that the engine reads. */
export function contextOf({ site, conversation }: Pick<JudgeContext, 'site' | 'conversation'>): Context {
  return { site: site?.origin, text: conversation.text, sources: sourcesOf(conversation) };
}
