import type { DefinitionReview } from '../../policy/tools/definition-review';
import type { DecisionLog } from '../activity/decision-log';
import type { ApprovalWindow } from '../approvals/approval-window';
import type { PendingQueue } from '../queue/pending-queue';
import type { SettingsStore } from '../settings/settings-store';
import type { Connection } from './connection';
import type { NewItem } from './item-of';

interface Needs {
  queue: PendingQueue;
  settings: SettingsStore;
  approvalWindow: ApprovalWindow;
  log: DecisionLog;
}

/** Lists the MCP definitions that the gate holds. No call waits for them, so they have no deadline. */
export class StandingReviews {
  private reviews: DefinitionReview[] = [];
  /** The keys of their items in the queue, by the reviews' ids. */
  private readonly shown = new Map<string, string>();
  private readonly announced = new Set<string>();

  constructor(
    private readonly needs: Needs,
    private readonly connection: Connection,
  ) {}

  replace(reviews: DefinitionReview[]): void {
    this.reviews = reviews;
    for (const [id, key] of this.shown) {
      if (reviews.some((review) => review.id === id)) continue;
      this.shown.delete(id);
      this.needs.queue.withdraw(key);
    }
    this.showMissing();
  }

  /** A lockdown empties the queue, and a storm may leave no room in it. */
  showMissing(): void {
    if (this.needs.settings.effective.lockdown) return;
    for (const review of this.reviews) if (!this.shown.has(review.id)) this.show(review);
  }

  private show(review: DefinitionReview): void {
    const { queue, approvalWindow, log } = this.needs;
    const item = itemOf(review);
    const key = queue.putCall(item, undefined, (accepted, basis) => {
      this.shown.delete(review.id);
      // Neither a pause nor a lockdown has read it.
      if (basis !== 'person') return;
      this.reviews = this.reviews.filter(({ id }) => id !== review.id);
      const destination = (): string => `definitions of the MCP server ${review.server}`;
      log.record({ ...item, verdict: accepted ? 'allow' : 'block', basis, destination });
      void this.connection.send({ type: 'reviewed', review: review.id, accepted });
    });
    if (!key) return;
    this.shown.set(review.id, key);
    // The person has just added this server, and their agent has none of its tools.
    if (review.isFirst && !this.announced.has(review.server))
      approvalWindow.show(key, false).catch(console.error);
    this.announced.add(review.server);
  }
}

function itemOf(review: DefinitionReview): NewItem {
  const { server, tools, isFirst } = review;
  const host = (!isFirst && tools[0]?.name) || server;
  return {
    ...{ review, host, site: server, group: `definitions ${server}`, channel: 'tool' },
    ...{ verdict: 'ask', basis: 'tool-policy', overridable: true, score: 0 },
    ...{ findings: [], views: [], grantOrigins: [] },
    subject: { kind: 'tool', tool: host, args: '{}' },
  };
}
