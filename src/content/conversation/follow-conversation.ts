import * as v from 'valibot';
import { isAppApi } from '../../apps/app-api';
import { tappedRoute } from '../../apps/tapped-routes';
import { APP_READERS, type Profile, type ReaderName } from '../../policy/settings/profile';
import { recognisePage } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import { TapMessageSchema, type TapPart } from '../../protocol/tap-message';
import { Follower, type FollowerParts } from './follower';

/** When to ask what app this is: after the page loads, and after each turn, as some apps show only then. */
const RECOGNISE_AFTER_MS = [0, 500, 2000, 6000];
const MAX_HELD_PARTS = 5000;

export interface Following {
  follower: Follower;
  /** Takes up a profile that has been saved, chosen or removed since. */
  onSettings(): void;
  /** Takes what `tapStreams` emitted, unchecked. */
  onTap(message: unknown): void;
  /** Takes text from trusted input events, and the field that it was typed in. */
  onTyped(text: string, field?: Element): void;
  /** Resolves once all that the page has shown so far has gone to `report`. */
  catchUp(): Promise<void>;
}

/** Follows the conversation of the top frame. Without a profile, the page is recognised when it can be. */
export function followConversation(needs: FollowerParts): Following {
  const { settings } = needs;
  const { profile } = settings();
  const follower = new Follower(needs);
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

  return {
    follower,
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
    async catchUp() {
      await Promise.all(asked.values());
      follower.flush();
    },
  };
}
