import browser from 'webextension-polyfill';
import { parseUrl } from '../../policy/address';
import { GRANT_MS, type Grant } from '../../policy/grant';
import type { Answer } from '../../policy/pending-item';
import type { RecentAnswer } from '../../protocol/overview';
import type { Services } from '../services';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import { serverHash, withoutServer, withServer } from './chat-server';
import { hostOf } from './entry-of';
import type { Cause, Entry } from './waiting';

const ALARM = 'held-requests';
const MAX_RECENT = 10;
/** Long enough for the person to repeat the action whose request has failed already. */
const REPEAT_MS = 5 * 60_000;

type Needs = Pick<Services, 'settings' | 'memory' | 'waiting' | 'delivery' | 'stopped' | 'log'>;

/** Takes items out of the queue: on the person's answer, at their deadline, or in a lockdown. */
export class Answers {
  recent: RecentAnswer[] = [];
  readonly undone = new Signal();
  private readonly slot = new SessionSlot('recent-answers', () => this.recent);
  readonly ready: Promise<void> = this.slot.load().then((recent) => {
    this.recent = recent ?? [];
  });
  private deadline = Number.POSITIVE_INFINITY;

  constructor(private readonly needs: Needs) {
    needs.waiting.changed.add(() => this.watchDeadlines());
    browser.alarms.onAlarm.addListener(({ name }) => {
      if (name === ALARM) void needs.waiting.ready.then(() => this.expire());
    });
  }

  async answer(ids: readonly string[], answer: Answer): Promise<void> {
    const { waiting, settings, memory } = this.needs;
    const chosen = this.check(ids, answer);
    const servers = answer === 'always' ? chosen.filter(({ item }) => item.server) : [];
    // The question is asked once, so all that waits on it goes on.
    const entries = [...new Set([...chosen, ...servers.flatMap((entry) => this.toSameServer(entry))])];
    const undoId = crypto.randomUUID();
    const callers = entries.map((entry) => waiting.take(entry.item.key));
    try {
      const grants = entries.flatMap((entry) => this.grantsFor(entry, answer, undoId));
      if (grants.some((grant) => grant.pathHash)) await memory.save();
      if (grants.length > 0)
        await settings.update((stored) => ({ ...stored, grants: withGrants(stored.grants, grants) }));
      for (const { item } of servers)
        await settings.update((stored) => withServer(stored, item.site, item.server as string));
      await Promise.all(entries.map((entry) => this.carryOut(entry, answer, undoId)));
    } catch (error) {
      for (const entry of entries) if (entry.resume !== 'caller') waiting.put(entry);
      for (const caller of callers) caller?.(false, 'person');
      throw error;
    }
    for (const caller of callers) caller?.(answer !== 'block', 'person');
    const { site, host, channel } = (entries[0] as Entry).item;
    const declinesServer = answer === 'block' && entries.some(({ item }) => item.server);
    if (answer === 'always' || declinesServer || entries.some((entry) => this.memoryFor(entry, answer))) {
      const server = servers[0]?.item.server;
      const latest: RecentAnswer = { undoId, site, host, channel, answer, server, at: Date.now() };
      this.recent = [latest, ...this.recent].slice(0, MAX_RECENT);
      this.slot.save();
    }
  }

  /** Forgets the answer and the grants that it made. What has left cannot be called back. */
  async undo(undoId: string): Promise<void> {
    const { settings, memory } = this.needs;
    const isOurs = (grant: Grant): boolean => grant.id.startsWith(`${undoId}/`);
    const granted = settings.stored.grants.some(isOurs);
    if (granted)
      await settings.update((stored) => ({
        ...stored,
        grants: stored.grants.filter((grant) => !isOurs(grant)),
      }));
    const forgot = memory.forget((answer) => answer.undoId === undoId);
    const listed = this.recent.find((each) => each.undoId === undoId);
    const server = listed?.server;
    if (server) await settings.update((stored) => withoutServer(stored, listed.site, server));
    this.recent = this.recent.filter((each) => each.undoId !== undoId);
    this.slot.save();
    if (!granted && !forgot && !listed)
      throw new Error('That answer has been undone already, or has expired.');
    await this.undone.emit();
  }

  deny(matches: (entry: Entry) => boolean, cause: Cause): void {
    const { waiting, delivery } = this.needs;
    for (const entry of waiting.entries().filter(matches)) {
      const caller = waiting.take(entry.item.key);
      if (caller) caller(false, cause);
      else {
        this.muteScript(entry);
        this.record(entry, 'block', cause);
        delivery.refuse(entry, cause);
      }
    }
  }

  private check(ids: readonly string[], answer: Answer): Entry[] {
    const { waiting, settings } = this.needs;
    const byId = new Map(waiting.entries().map((entry) => [entry.item.id, entry]));
    if (answer === 'override' && settings.effective.restrictions.forbidOverrides) {
      throw new Error("Your organisation's policy does not let you override a block.");
    }
    return [...new Set(ids)].map((id) => {
      const entry = byId.get(id);
      if (!entry) throw new Error('That request has changed or has been answered. Look at it again.');
      const { verdict, grantOrigins, incognito } = entry.item;
      if (verdict === 'block' && (answer === 'once' || answer === 'always')) {
        throw new Error('That request is blocked. Only "Allow anyway" can release it.');
      }
      if (answer === 'always' && grantOrigins.length === 0)
        throw new Error('That request has no host to allow.');
      if (answer === 'always' && incognito)
        throw new Error('A private window leaves no record, so it cannot grant a host.');
      return entry;
    });
  }

  private toSameServer({ item: { site, server } }: Entry): Entry[] {
    return this.needs.waiting.entries().filter(({ item }) => item.site === site && item.server === server);
  }

  private grantsFor({ item, request, unvouched = [] }: Entry, answer: Answer, undoId: string): Grant[] {
    if (item.server) return [];
    const { site, channel, grantOrigins, incognito } = item;
    const grant = (origin: string, pathHash?: string): Grant => ({
      ...{ id: `${undoId}/${crypto.randomUUID()}`, site, origin, channel, pathHash },
      expiresAt: Date.now() + GRANT_MS,
    });
    if (answer === 'always') return grantOrigins.map((origin) => grant(origin));
    if (answer !== 'once' || incognito || !request || (channel !== 'navigation' && channel !== 'form'))
      return [];
    // Sign-in addresses differ in their query each time, so they are remembered by path, as are those inside them.
    return [request.url, ...unvouched].flatMap((each) => {
      const url = parseUrl(each);
      return url && grantOrigins.includes(url.origin)
        ? [grant(url.origin, this.needs.memory.hash(url.pathname))]
        : [];
    });
  }

  /** For how long the answer is remembered for the very same request, in milliseconds. */
  private memoryFor({ item, resume, hasPayload, request }: Entry, answer: Answer): number {
    const held = item.heldUntil !== undefined;
    if (resume === 'caller' || item.server) return 0;
    if (answer === 'block') return held ? 0 : GRANT_MS;
    if (hasPayload || request?.method !== 'GET') return held || item.channel === 'beacon' ? 0 : REPEAT_MS;
    return GRANT_MS;
  }

  private async carryOut(entry: Entry, answer: Answer, undoId: string): Promise<void> {
    const { delivery, memory } = this.needs;
    if (entry.resume === 'caller') return;
    const verdict = answer === 'block' ? 'block' : 'allow';
    const lifetime = this.memoryFor(entry, answer);
    const { site, incognito } = entry.item;
    if (verdict === 'allow') await delivery.resume(entry, 'person');
    else {
      this.muteScript(entry);
      delivery.refuse(entry, 'person');
    }
    if (answer === 'block' && entry.item.server) {
      const declined = { site, verdict: answer, undoId, expiresAt: Date.now() + GRANT_MS };
      memory.remember(serverHash(memory, site, entry.item.server), declined, incognito);
    }
    if (lifetime > 0 && entry.hash) {
      memory.remember(
        entry.hash,
        { site, verdict: answer === 'override' ? answer : verdict, undoId, expiresAt: Date.now() + lifetime },
        incognito,
      );
    }
    this.record(entry, verdict, 'person', lifetime > 0 || answer === 'always' ? undoId : undefined);
  }

  private muteScript({ item, request }: Entry): void {
    if (item.heldUntil && request) this.needs.stopped.mute(item.tabId ?? -1, hostOf(request.url));
  }

  private record(
    { item, destination }: Entry,
    verdict: 'allow' | 'block',
    basis: Cause,
    undoId?: string,
  ): void {
    this.needs.log.record({ ...item, verdict, basis, undoId, destination: () => destination });
  }

  private expire(): void {
    this.deadline = Number.POSITIVE_INFINITY;
    this.deny(({ item }) => item.heldUntil !== undefined && item.heldUntil <= Date.now(), 'timeout');
    this.watchDeadlines();
  }

  private watchDeadlines(): void {
    const next = Math.min(...this.needs.waiting.items().flatMap((item) => item.heldUntil ?? []));
    if (next >= this.deadline) return;
    this.deadline = next;
    void browser.alarms.create(ALARM, { when: next + 10 });
  }
}

/** A new grant replaces an older one of the same scope. */
export function withGrants(grants: readonly Grant[], added: readonly Grant[]): Grant[] {
  const scope = ({ site, origin, channel, pathHash }: Grant): string =>
    `${site} ${origin} ${channel} ${pathHash}`;
  return [...new Map([...grants, ...added].map((grant) => [scope(grant), grant])).values()];
}
