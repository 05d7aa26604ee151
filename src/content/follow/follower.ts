import type { ConversationEvent } from '../../policy/conversation-event';
import type { Profile } from '../../policy/profile';
import type { TabStatus } from '../../protocol/overview';
import type { TapPart } from '../../protocol/tap-message';
import { DSH_SELECTION_KEY } from '../../protocol/tapped-routes';
import type { EventQueue } from './event-queue';
import { PageReader, watchPage } from './page-reader';
import type { AppLink } from './readers/stream-reader';
import { Traffic } from './readers/traffic';
import { ShownThread } from './shown-thread';
import { SideChats } from './side-chats';
import { threadAt } from './thread-address';

const FROM_THE_PAGE: readonly ConversationEvent['type'][] = ['user', 'side-chat'];

/** Follows one page: by its app's traffic if that can be read, else by the page, and always by what is typed. */
export class Follower {
  private readonly shown: ShownThread;
  private profile?: Profile;
  private traffic?: Traffic;
  private page?: PageReader;
  private stopWatching?: () => void;
  private streamUnderstood = false;
  private address?: string;
  private followedThread?: string;
  private readonly sideChats = new SideChats();

  constructor(private readonly queue: EventQueue) {
    this.shown = new ShownThread((event) => queue.add(event));
  }

  /** May be called again, once the page is recognised. */
  start(profile: Profile | undefined): void {
    this.profile = profile;
    this.address = undefined;
    this.stopWatching?.();
    // A second profile with the same reader must not lose the connections that are open.
    if (this.traffic?.name !== profile?.reader) {
      this.traffic = profile?.reader && new Traffic(profile.reader, (event) => this.onStreamEvent(event));
      this.streamUnderstood = false;
    }
    this.checkAddress();
    if (profile) this.page = new PageReader(profile);
    if (profile?.selectors.user && !this.streamUnderstood)
      this.stopWatching = watchPage(() => this.readPage());
    const selection = profile?.reader === 'dsh' && storedValue(DSH_SELECTION_KEY);
    if (selection) this.read([{ type: 'stored', key: DSH_SELECTION_KEY, value: selection }]);
    this.queue.send();
  }

  read(parts: readonly TapPart[]): void {
    this.checkAddress();
    for (const part of parts) {
      try {
        this.traffic?.read(part);
      } catch {
        // Data nested too deeply to handle sources nothing, and the rest of the stream still counts.
      }
    }
    this.queue.send();
  }

  typed(text: string, field?: Element): void {
    this.checkAddress();
    if (field && this.streamUnderstood && this.page?.isInSideChat(field)) {
      this.sideChats.typed(text);
      return;
    }
    // Typing is the only source on a page with no stream, so the answers are needed no sooner than this.
    for (const answer of (!this.streamUnderstood && this.page?.newAnswers()) || []) {
      this.queue.add({ type: 'model', thread: this.shown.id, text: `\n${answer}\n` });
    }
    this.shown.typed(text);
    // With no stream to say so, a new answer starts here.
    if (!this.streamUnderstood) this.queue.add({ type: 'user', thread: this.shown.id, text });
    this.queue.send();
  }

  readPage(): void {
    this.checkAddress();
    for (const text of (!this.streamUnderstood && this.page?.newUserTurns()) || []) {
      this.queue.add({ type: 'user', thread: this.shown.id, text, history: true });
    }
    this.queue.send();
  }

  leaveDraft(): void {
    this.shown.leaveDraft();
  }

  checkAddress(): void {
    if (this.address === location.href) return;
    const isFirst = this.address === undefined;
    this.address = location.href;
    const { threads = [], reader } = this.profile ?? {};
    // An app with a stream and no such addresses tells its reader what it shows.
    if (reader && threads.length === 0 && (!isFirst || this.shown.id)) return;
    const thread = threadAt(this.address, threads);
    if (this.shown.show(thread, threads.length > 0)) this.page?.forget();
    this.queue.send();
  }

  async stopRun(thread: string | undefined, app: AppLink): Promise<void> {
    const target = thread ?? this.shown.id;
    if (!this.traffic || !target)
      throw new Error("Sluice cannot stop this app's runs. Use its own Stop button.");
    await this.traffic.reader.stop(target, app);
  }

  following(): TabStatus['conversation'] {
    if (this.streamUnderstood) return 'stream';
    const state = this.page?.state();
    if (state === 'empty' && this.traffic) return 'stream';
    return state === 'turns' || (state === 'empty' && this.profile?.selectors.user) ? 'page' : 'typed-only';
  }

  private onStreamEvent(event: ConversationEvent): void {
    if (event.type === 'open') {
      this.shown.show(event.thread);
      return;
    }
    for (const typed of this.sideChats.read(event)) this.queue.add(typed);
    if (event.type === 'user' && !this.sideChats.has(event.thread)) this.showIfUnnamed(event);
    // What the page sends proves nothing about what Sluice can read of the reply.
    if (event.history || !FROM_THE_PAGE.includes(event.type)) this.noteUnderstood(event.thread);
    this.queue.add(event);
  }

  /** The address may name a new chat only later, or never. */
  private showIfUnnamed({ thread, history }: ConversationEvent): void {
    if (threadAt(location.href, this.profile?.threads ?? [])) return;
    const sentFromHere = !history && this.profile?.reader !== 'dsh';
    if (sentFromHere || this.shown.id === undefined) this.shown.show(thread);
  }

  private noteUnderstood(thread: string | undefined): void {
    if (!this.streamUnderstood) this.stopWatching?.();
    this.streamUnderstood = true;
    if (thread === this.followedThread) return;
    this.followedThread = thread;
    this.queue.add({ type: 'followed', thread });
  }
}

function storedValue(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}
