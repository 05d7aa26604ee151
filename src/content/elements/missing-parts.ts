import type { Outcome } from '../../protocol/frame-messages';
import { sentences } from '../../protocol/sentences';
import type { Notice, Notices } from '../notices/notices';
import { getMessage, hostsOf, kindsOf, reasonsOf, stateOf } from '../wording';
import { reloadThisFrame } from './reload-frame';

const MAX_LISTED = 200;

/** Tells, in a notice, of what was stopped and has no placeholder: scripts, styles, fonts and the like. */
export class MissingParts {
  private readonly stopped = new Map<string, Outcome>();
  /** Released, but only a reload would make use of them. */
  private readonly late = new Map<string, Outcome>();
  /** What the notice listed when the person hid it. A page that polls must not bring it back. */
  private readonly hidden = new Set<string>();
  private drawingDue = false;

  constructor(
    private readonly notices: Notices,
    private readonly review: (outcomes: Outcome[]) => void,
  ) {}

  all(): Outcome[] {
    return [...this.stopped.values()];
  }

  /** One that is `released` is listed as a request that has failed and cannot be repeated. */
  add(url: string, outcome: Outcome): void {
    // A URL that is still streaming keeps its key.
    for (const [other, { key }] of this.stopped) if (key && key === outcome.key) this.stopped.delete(other);
    // In a preview a denial can be the cause of a blank page. In the app itself it would be a standing reproach.
    const isSettled = window === top && outcome.basis === 'person' && outcome.state === 'refused';
    if (isSettled || outcome.channel === 'beacon') this.stopped.delete(url);
    else if (this.stopped.size < MAX_LISTED || this.stopped.has(url)) this.stopped.set(url, outcome);
    this.drawSoon();
  }

  remove(url: string): void {
    if (this.stopped.delete(url)) this.drawSoon();
  }

  addLate(outcome: Outcome): void {
    this.late.set(outcome.host, outcome);
    this.drawSoon();
  }

  private drawSoon(): void {
    if (this.drawingDue) return;
    this.drawingDue = true;
    queueMicrotask(() => {
      this.drawingDue = false;
      this.notices.set('stopped', this.stoppedNotice());
      this.notices.set('late', this.lateNotice());
    });
  }

  private stoppedNotice(): Notice | undefined {
    const outcomes = this.all();
    const kinds = outcomes.map(({ host, channel }) => `${host} ${channel}`);
    if (kinds.every((kind) => this.hidden.has(kind))) return undefined;
    const state = outcomes.every((outcome) => outcome.state === 'released') ? 'lost' : stateOf(outcomes);
    const hasEvidence = outcomes.some(({ basis }) => basis === 'evidence' || basis === 'lockdown');
    const detail = [getMessage(`notice_${state}`, hostsOf(outcomes)), hasEvidence && reasonsOf(outcomes)];
    return {
      tone: outcomes.some((outcome) => outcome.state === 'blocked') ? 'blocked' : 'waiting',
      title: getMessage(window === top ? 'notice_page_lacks' : 'notice_frame_lacks', kindsOf(outcomes)),
      detail: sentences(...detail),
      onAction: () => this.review(outcomes),
      onHide: () => {
        for (const kind of kinds) this.hidden.add(kind);
      },
    };
  }

  private lateNotice(): Notice | undefined {
    if (this.late.size === 0) return undefined;
    return {
      tone: 'neutral',
      title: getMessage('notice_late'),
      detail: getMessage('notice_late_about', hostsOf([...this.late.values()])),
      action: getMessage('notice_reload'),
      onAction: () => void reloadThisFrame(),
      onHide: () => this.late.clear(),
    };
  }
}
