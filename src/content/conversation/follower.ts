import { DSH_SELECTION_KEY } from '../../apps/dsh/routes';
import { isReplyFormat, Traffic } from '../../apps/traffic';
import { type ConversationEvent, FORMAT, TAB_THREAD } from '../../policy/conversation/conversation-event';
import { isAppReader, type Profile, type ReaderName } from '../../policy/settings/profile';
import { declaredKind, type Site } from '../../policy/settings/site';
import type { FrameReport } from '../../protocol/frame-messages';
import type { TapCommand, TapPart } from '../../protocol/tap-message';
import { beforePage } from '../listen';
import { appLink } from './app-link';
import { EventQueue } from './event-queue';
import { PageReader, watchPage } from './page-reader';
import { ShownThread } from './shown-thread';
import { SideChats } from './side-chats';
import { threadAt } from './thread-address';
import { UnheardTurn } from './unheard-turn';
import type { ReportFiles } from './uploads';

const FROM_THE_PAGE: readonly ConversationEvent['type'][] = ['user', 'side-chat'];

export interface FollowerParts {
  report(events: ConversationEvent[]): void;
  /** The site's settings and profile as they are now. */
  settings(): { site?: Site; profile?: Profile };
  /** Reaches the taps in the page. */
  command(command: TapCommand): void;
}

/** Follows one page: by its app's traffic if that can be read, else by the page, and always by what is typed. */
export class Follower {
  private readonly queue = new EventQueue((events) => this.parts.report(events));
  private readonly shown = new ShownThread((event) => this.queue.add(event));
  private profile?: Profile;
  private traffic: Traffic;
  private page?: PageReader;
  private stopWatching?: () => void;
  /** The format of the traffic that was last understood. */
  private format?: ReaderName;
  private readonly followed = new Set<string | undefined>();
  /** Threads in whose stream something was not understood. */
  private readonly unreadable = new Set<string | undefined>();
  private hasTraffic = false;
  private sawUnknownStream = false;
  private address?: string;
  private threadInAddress?: string;
  private followedThread?: string;
  private readonly sideChats = new SideChats();
  private readonly unheard = new UnheardTurn((event) => this.queue.add(event));

  constructor(private readonly parts: FollowerParts) {
    this.traffic = this.trafficFor(undefined);
    const { navigation } = window as { navigation?: EventTarget };
    navigation?.addEventListener('currententrychange', () => this.checkAddress());
    addEventListener('popstate', () => this.checkAddress());
    addEventListener('pagehide', () => this.queue.flush());
    beforePage(['click'], ({ target }) => {
      if (target instanceof Element && target.closest('a[href]')) this.shown.leaveDraft();
    });
  }

  /** May be called again, once the page is recognised or its profile has changed. */
  start(profile: Profile | undefined): void {
    this.profile = profile;
    this.address = this.threadInAddress = undefined;
    this.stopWatching?.();
    // A profile that reads the same format must not lose the connections that are open.
    const reader = profile?.reader;
    if (this.traffic.name !== reader && (this.traffic.name || isAppReader(reader) || !this.hasTraffic)) {
      this.traffic = this.trafficFor(reader);
      this.format = this.followedThread = undefined;
      this.followed.clear();
    }
    this.checkAddress();
    this.page = profile && new PageReader(profile);
    if (profile?.selectors.user && !this.streamUnderstood)
      this.stopWatching = watchPage(() => this.readPage());
    const selection = profile?.reader === 'dsh' && storedValue(DSH_SELECTION_KEY);
    if (selection) this.read([{ type: 'stored', key: DSH_SELECTION_KEY, value: selection }]);
    this.queue.send();
  }

  read(parts: readonly TapPart[]): void {
    this.checkAddress();
    for (const part of parts) {
      this.hasTraffic ||= part.type === 'open';
      try {
        this.traffic.read(part);
      } catch {
        // The traffic has reported it, and the rest of the stream still tells of private text.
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
    this.shown.enter({ type: 'typed', text });
    // With no stream to say so, a new answer starts here.
    if (!this.isFollowed) this.queue.add({ type: 'user', thread: this.shown.id, text });
    else this.unheard.typed(this.page?.answerCount() ?? 0);
    this.queue.send();
  }

  /** Reports all that the page has shown so far. */
  flush(): void {
    this.readPage();
    // The model's words tell which of the shown threads a request belongs to.
    this.queue.flush();
  }

  private readPage(): void {
    this.checkAddress();
    for (const text of (!this.streamUnderstood && this.page?.newUserTurns()) || []) {
      this.queue.add({ type: 'user', thread: this.shown.id, text, history: true });
    }
    this.queue.send();
  }

  /** For what `watchUploads` makes of the files that come now. */
  fileReporter(): ReportFiles {
    this.checkAddress();
    const enter = this.shown.enterLater();
    return (events) => {
      this.checkAddress();
      for (const event of events) enter(event);
      this.queue.send();
    };
  }

  private checkAddress(): void {
    if (this.address === location.href) return;
    const isFirst = this.address === undefined;
    this.address = location.href;
    const { threads = [], reader } = this.profile ?? {};
    // An app with a stream and no such addresses tells its reader what it shows.
    if (isAppReader(reader) && threads.length === 0 && (!isFirst || this.shown.id)) return;
    const thread = threadAt(this.address, threads);
    // The stream may have shown that this id is not the thread's.
    if (thread && thread === this.threadInAddress) return;
    this.threadInAddress = thread;
    if (this.shown.show(thread, threads.length > 0)) this.page?.forget();
    else this.unheard.forget();
    this.queue.send();
  }

  async readThread(thread: string): Promise<boolean> {
    const isRead = await this.traffic.readThread(thread, appLink(this.parts.command));
    this.queue.flush();
    return isRead;
  }

  /** Stops the run of this thread, or of the one shown. Rejects with a sentence for the person. */
  async stopRun(thread: string | undefined): Promise<void> {
    const format = this.format ?? this.traffic.name;
    const named = thread ?? this.shown.id ?? TAB_THREAD;
    // The background has its own id for the tab's one conversation.
    const target = this.shown.nameOf(named.startsWith('tab:') ? TAB_THREAD : named);
    if (!format) throw new Error("Sluice cannot stop this app's runs. Use its own Stop button.");
    await this.traffic.stop(format, target, appLink(this.parts.command), this.shown.draftsOf(target));
  }

  following(): Pick<FrameReport, 'following' | 'format'> {
    const isUnreadable = this.isUnheard || this.shown.ids().some((id) => this.unreadable.has(id));
    if (this.isFollowed && !isUnreadable) return { following: 'stream', format: this.format };
    const format = isUnreadable || this.sawUnknownStream ? 'unknown' : undefined;
    const state = this.page?.state();
    if (state === 'empty' && this.traffic.name && !format) return { following: 'not-begun' };
    const readsPage = state === 'turns' || (state === 'empty' && this.profile?.selectors.user);
    return { following: readsPage && !this.streamUnderstood ? 'page' : 'typed-only', format };
  }

  /** Whether the traffic tells all. A format with no history of its own tells of a thread only with its next turn. */
  private get streamUnderstood(): boolean {
    return this.isFollowed && !isReplyFormat(this.format) && !this.isUnheard;
  }

  private get isFollowed(): boolean {
    return this.shown.ids().some((id) => this.followed.has(id));
  }

  private get isUnheard(): boolean {
    return this.unheard.check(this.shown.id, () => this.page?.answerCount() ?? 0);
  }

  private trafficFor(reader: ReaderName | undefined): Traffic {
    const { settings, command } = this.parts;
    return new Traffic(reader, {
      emit: (event, format) => this.onStreamEvent(event, format),
      declared: (tool) => {
        const { site, profile = this.profile } = settings();
        return declaredKind(site?.tools, tool) ?? declaredKind(profile?.tools, tool);
      },
      shownThread: () => this.shown.startRun(),
      unknownStream: (id, mayBeChat) => {
        this.sawUnknownStream ||= mayBeChat;
        command({ type: 'ignore', id });
      },
    });
  }

  private onStreamEvent(event: ConversationEvent, format: ReaderName): void {
    if (event.type === 'open') {
      this.unheard.forget();
      this.shown.show(event.thread);
      return;
    }
    if (event.thread !== undefined) event.thread = this.shown.nameOf(event.thread);
    if (event.history) this.unheard.loaded();
    else if (!FROM_THE_PAGE.includes(event.type)) this.unheard.heard();
    for (const typed of this.sideChats.read(event)) this.queue.add(typed);
    if (!isReplyFormat(format) && !this.sideChats.has(event.thread)) this.showIfUnnamed(event, format);
    if (event.type === 'coverage' && event.part === FORMAT) this.unreadable.add(event.thread);
    // What the page sends proves nothing about what Sluice can read of the reply.
    else if (event.history || !FROM_THE_PAGE.includes(event.type)) this.noteUnderstood(event.thread, format);
    if (event.type !== 'followed') this.queue.add(event);
  }

  /** The address may name a new chat only later, or never. Without a profile, its id may be another thing's. */
  private showIfUnnamed({ type, thread, history }: ConversationEvent, format: ReaderName): void {
    const isApp = isAppReader(format);
    if (type !== 'user' && (isApp || !history)) return;
    const { threads = [] } = this.profile ?? {};
    if ((isApp || threads.length > 0) && threadAt(location.href, threads)) return;
    const sentFromHere = !history && format !== 'dsh';
    if (sentFromHere || this.shown.id === undefined) this.shown.show(thread);
  }

  private noteUnderstood(thread: string | undefined, format: ReaderName): void {
    if (format !== this.format && !isReplyFormat(format)) this.stopWatching?.();
    this.format = format;
    if (thread === this.followedThread) return;
    this.followedThread = thread;
    this.followed.add(thread);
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
