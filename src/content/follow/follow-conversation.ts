import * as v from 'valibot';
import type { ConversationEvent } from '../../policy/conversation-event';
import type { Profile, ReaderName } from '../../policy/profile';
import { recognisePage } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import type { TabStatus } from '../../protocol/overview';
import { type TapCommand, TapMessageSchema, type TapPart } from '../../protocol/tap-message';
import { tappedRoute } from '../../protocol/tapped-routes';
import { appLink } from './app-link';
import { EventQueue } from './event-queue';
import { Follower } from './follower';

/** When to ask what app this is: after the page loads, and after each turn, as some apps show only then. */
const RECOGNISE_AFTER_MS = [0, 500, 2000, 6000];
const MAX_HELD_PARTS = 5000;

export interface FollowOptions {
  /** Without one, the page is recognised when it can be. */
  profile: Profile | undefined;
  report(events: ConversationEvent[]): void;
  /** Reaches `runTapCommand` in the page. */
  command(command: TapCommand): void;
}

export interface Following {
  /** Takes what `tapStreams` emitted, unchecked. */
  onTap(message: unknown): void;
  /** Takes text from trusted input events, and the field that it was typed in. */
  onTyped(text: string, field?: Element): void;
  /** Stops the run of this thread, or of the one shown. Rejects with a sentence for the person. */
  stopRun(thread?: string): Promise<void>;
  following(): TabStatus['conversation'];
  /** Resolves once all that the page has shown so far has gone to `report`. */
  catchUp(): Promise<void>;
}

/** Follows the conversation of the top frame. */
export function followConversation({ profile, report, command }: FollowOptions): Following {
  const queue = new EventQueue(report);
  const follower = new Follower(queue);
  /** Traffic that came before the app was known. */
  let held: TapPart[] | undefined = profile ? undefined : [];
  let recognised = profile !== undefined;
  let started = profile?.id;
  let timers: ReturnType<typeof setTimeout>[] = [];
  const asked = new Map<ReaderName, Promise<void>>();

  async function recognise(reader?: ReaderName): Promise<void> {
    const found = !recognised && (await call(recognisePage, { reader }).catch(() => undefined));
    if (!found || recognised) return;
    // An answer that may rest on traffic alone is used, but the page is still looked at.
    recognised = !reader;
    if (found.id === started) return;
    started = found.id;
    const parts = held ?? [];
    held = undefined;
    follower.start(found);
    follower.read(parts);
  }

  function recogniseSoon(): void {
    for (const timer of timers) clearTimeout(timer);
    timers = recognised ? [] : RECOGNISE_AFTER_MS.map((ms) => setTimeout(() => recognise(), ms));
  }

  function hold(parts: TapPart[], list: TapPart[]): void {
    for (const part of parts) {
      if (list.length < MAX_HELD_PARTS) list.push(part);
      const { reader, commonplace } = (part.type === 'open' && tappedRoute(part.path)) || {};
      if (reader && !commonplace && !asked.has(reader)) asked.set(reader, recognise(reader));
    }
  }

  follower.start(profile);
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', recogniseSoon, { once: true });
  else recogniseSoon();
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener('currententrychange', () => follower.checkAddress());
  addEventListener('popstate', () => follower.checkAddress());
  addEventListener('pagehide', () => queue.flush());
  addEventListener(
    'click',
    ({ target }) => {
      if (target instanceof Element && target.closest('a[href]')) follower.leaveDraft();
    },
    true,
  );

  return {
    onTap(message) {
      const result = v.safeParse(TapMessageSchema, message);
      if (!result.success) return;
      if (held) hold(result.output.parts, held);
      else follower.read(result.output.parts);
    },
    onTyped(text, field) {
      follower.typed(text, field);
      recogniseSoon();
    },
    stopRun: (thread) => follower.stopRun(thread, appLink(command)),
    following: () => follower.following(),
    async catchUp() {
      await Promise.all(asked.values());
      follower.readPage();
      // The model's words tell which of the shown threads a request belongs to.
      queue.flush();
    },
  };
}
