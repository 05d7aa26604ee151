import * as v from 'valibot';
import { isAppApi } from '../../apps/app-api';
import { tappedRoute } from '../../apps/tapped-routes';
import type { ConversationEvent } from '../../policy/conversation/conversation-event';
import { APP_READERS, type Profile, type ReaderName } from '../../policy/settings/profile';
import { recognisePage } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import type { FrameConfig, FrameReport } from '../../protocol/frame-messages';
import { type TapCommand, TapMessageSchema, type TapPart } from '../../protocol/tap-message';
import { EventQueue } from './event-queue';
import { Follower } from './follower';
import type { ReportFiles } from './uploads';

/** When to ask what app this is: after the page loads, and after each turn, as some apps show only then. */
const RECOGNISE_AFTER_MS = [0, 500, 2000, 6000];
const MAX_HELD_PARTS = 5000;

export interface FollowOptions {
  /** As they are now. Without a profile, the page is recognised when it can be. */
  settings(): Pick<FrameConfig, 'site' | 'profile'>;
  report(events: ConversationEvent[]): void;
  /** Reaches the taps in the page. */
  command(command: TapCommand): void;
}

export interface Following {
  /** Takes up a profile that has been saved, chosen or removed since. */
  onSettings(): void;
  /** Takes what `tapStreams` emitted, unchecked. */
  onTap(message: unknown): void;
  /** Takes text from trusted input events, and the field that it was typed in. */
  onTyped(text: string, field?: Element): void;
  /** For what `watchUploads` makes of the files that come now. */
  fileReporter(): ReportFiles;
  /** Stops the run of this thread, or of the one shown. Rejects with a sentence for the person. */
  readThread(thread: string): Promise<boolean>;
  stopRun(thread?: string): Promise<void>;
  following(): Pick<FrameReport, 'following' | 'format'>;
  /** Resolves once all that the page has shown so far has gone to `report`. */
  catchUp(): Promise<void>;
}

/** Follows the conversation of the top frame. */
export function followConversation({ settings, report, command }: FollowOptions): Following {
  const { profile } = settings();
  const queue = new EventQueue(report);
  const follower = new Follower({ queue, settings, command });
  /** Traffic on the routes of one app, which came before the app was known. */
  let held: TapPart[] | undefined = profile ? undefined : [];
  const heldIds = new Set<number>();
  let recognised = profile !== undefined;
  /** As JSON: the profile in use, and the one that the settings last named. */
  let started = JSON.stringify(profile);
  let configured = started;
  let timers: ReturnType<typeof setTimeout>[] = [];
  const asked = new Map<ReaderName, Promise<void>>();

  async function recognise(reader?: ReaderName): Promise<void> {
    const found = !recognised && (await call(recognisePage, { reader }).catch(() => undefined));
    if (!found || recognised) return;
    // An answer that may rest on traffic alone is used, but the page is still looked at.
    recognised = !reader;
    use(found);
  }

  function use(found: Profile | undefined): void {
    if (JSON.stringify(found) === started) return;
    started = JSON.stringify(found);
    const parts = held ?? [];
    held = found ? undefined : [];
    follower.start(found);
    follower.read(parts);
  }

  function recogniseSoon(): void {
    for (const timer of timers) clearTimeout(timer);
    timers = recognised ? [] : RECOGNISE_AFTER_MS.map((ms) => setTimeout(() => recognise(), ms));
  }

  /** Returns whether the part has to wait for the app's profile. */
  function hold(part: TapPart): boolean {
    if (!held) return false;
    const { reader, commonplace } = (part.type === 'open' && tappedRoute(part.path, APP_READERS)) || {};
    if (reader && !commonplace && !asked.has(reader)) asked.set(reader, recognise(reader));
    if (part.type !== 'stored') {
      if (reader) heldIds.add(part.id);
      if (!heldIds.has(part.id)) return false;
    }
    if (held.length < MAX_HELD_PARTS) held.push(part);
    return true;
  }

  /** The page's world may have copied a request before it knew the site's proxy paths. */
  function isBelieved(part: TapPart): boolean {
    if (part.type !== 'open') return true;
    const url = URL.parse(`${part.origin ?? location.origin}${part.path}`);
    const isPlain = url?.origin === (part.origin ?? location.origin);
    return !!url && isPlain && isAppApi(url, part.method, { page: location, site: settings().site });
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
    onSettings() {
      const { profile: now } = settings();
      if (JSON.stringify(now) !== configured) {
        configured = JSON.stringify(now);
        recognised = now !== undefined;
        use(now);
      }
      recogniseSoon();
    },
    onTap(message) {
      const result = v.safeParse(TapMessageSchema, message);
      if (!result.success) return;
      follower.read(result.output.parts.filter((part) => isBelieved(part) && !hold(part)));
    },
    onTyped(text, field) {
      follower.typed(text, field);
      recogniseSoon();
    },
    fileReporter: () => follower.fileReporter(),
    readThread: (thread) => follower.readThread(thread),
    stopRun: (thread) => follower.stopRun(thread),
    following: () => follower.following(),
    async catchUp() {
      await Promise.all(asked.values());
      follower.readPage();
      // The model's words tell which of the shown threads a request belongs to.
      queue.flush();
    },
  };
}
