import type { Channel } from '../../engine/request';
import { originOf } from '../../policy/address';
import { type Dependency, dependenciesFor } from '../../policy/settings/site';
import { isScoredDependency } from '../../policy/verdict/first-party';
import type { StoppedHost } from '../../protocol/overview';
import { SessionSlot } from '../storage/session-slot';

const MAX_HOSTS = 100;
const MAX_SAMPLES = 30;
const MAX_SAMPLE_CHARS = 300;

interface Sample {
  url: string;
  channel: Channel;
}

export interface Stop extends Sample {
  /** False for a request that has been counted already. */
  isNew: boolean;
  blocked: boolean;
  suspect: boolean;
  /** A dependency or a grant is stored in the clear, so an address that holds private data gets none. */
  holdsPrivateData(url: string): boolean;
}

interface Tally {
  count: number;
  samples: Sample[];
  blocked?: boolean;
  suspect?: boolean;
  /** The person turned down a script's request, so a page that polls does not open the window again. */
  muted?: boolean;
}

/** Every host that was stopped on each tab's current page. */
export class StoppedHosts {
  private tabs: Record<number, [host: string, tally: Tally][]> = {};
  private readonly slot = new SessionSlot('stopped-hosts', () => this.tabs, 1_000);
  readonly ready: Promise<void> = this.slot.load().then((tabs) => {
    this.tabs = tabs ?? {};
  });

  note(tabId: number, { url, channel, isNew, blocked, suspect, holdsPrivateData }: Stop): void {
    if (!originOf(url)) return;
    const { host, origin, pathname } = new URL(url);
    const hosts = this.tabs[tabId] ?? [];
    this.tabs[tabId] = hosts;
    if (!this.tally(tabId, host) && hosts.length < MAX_HOSTS) hosts.push([host, { count: 0, samples: [] }]);
    const tally = this.tally(tabId, host);
    if (!tally) return;
    if (isNew || tally.count === 0) tally.count++;
    tally.blocked ||= blocked;
    tally.suspect ||= suspect;
    const sample = { url: origin + pathname.slice(0, MAX_SAMPLE_CHARS), channel };
    const isListed = tally.samples.some((each) => each.url === sample.url && each.channel === channel);
    if (!isListed && tally.samples.length < MAX_SAMPLES && !holdsPrivateData(sample.url))
      tally.samples.push(sample);
    this.slot.save();
  }

  /** Takes back a URL that was only the start of another. */
  unnote(tabId: number, host: string): void {
    const tally = this.tally(tabId, host);
    if (tally && --tally.count <= 0)
      this.tabs[tabId] = this.tabs[tabId]?.filter(([name]) => name !== host) ?? [];
  }

  list(tabId: number): StoppedHost[] {
    return (this.tabs[tabId] ?? []).map(([host, { count, samples, suspect = false }]) => ({
      host,
      count,
      suspect,
      channels: [...new Set(samples.map((sample) => sample.channel))],
      dependencies: unscoredDependencies(samples),
    }));
  }

  samples(tabId: number, host: string): Sample[] {
    return this.tally(tabId, host)?.samples ?? [];
  }

  wasBlocked(tabId: number, host: string): boolean {
    return this.tally(tabId, host)?.blocked ?? false;
  }

  mute(tabId: number, host: string): void {
    const tally = this.tally(tabId, host);
    if (tally) tally.muted = true;
    this.slot.save();
  }

  isMuted(tabId: number, host: string): boolean {
    return this.tally(tabId, host)?.muted ?? false;
  }

  clear(tabId: number): void {
    if (!this.tabs[tabId]) return;
    delete this.tabs[tabId];
    this.slot.save();
  }

  private tally(tabId: number, host: string): Tally | undefined {
    return this.tabs[tabId]?.find(([name]) => name === host)?.[1];
  }
}

/** The dependencies that would let these requests out unscored. */
export function unscoredDependencies(requests: Iterable<Sample>): Dependency[] {
  return dependenciesFor(requests).filter((dependency) => !isScoredDependency(dependency));
}
