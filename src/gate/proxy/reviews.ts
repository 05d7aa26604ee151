import { stringify } from 'yaml';
import type { Engine } from '../../engine/engine-api';
import { messageOf } from '../../policy/explain-issues';
import type { DefinitionReview } from '../../policy/tools/definition-review';
import type { BrowserLink } from '../link/browser-link';
import type { Pairing } from '../link/pairing';
import type { AuditFile } from '../state/audit-file';
import type { StateDir } from '../state/state-dir';
import { type Definition, Pins, type Review } from './pins';

const POLL_MS = 500;
/** An update may change every tool of a server. The rest follow as these are answered. */
const MAX_SHOWN = 10;

interface ReviewParts {
  state: StateDir;
  pairing: Pairing;
  audit: AuditFile;
  engine: Engine;
  report: (line: string) => void;
}

/**
 * Shows the browser the definitions that await a review. They wait in the pins' files, so a review needs neither
 * its proxy nor a browser to be there when it arises, and has no deadline.
 */
export class Reviews {
  private readonly poll = setInterval(() => this.refresh(), POLL_MS).unref();
  private shown?: { link: BrowserLink; stamp: string };

  constructor(private readonly parts: ReviewParts) {
    parts.pairing.onReviewed = (id, accepted) =>
      this.answer(id, accepted).catch((error) => {
        parts.report(`The answer to a review was not kept: ${messageOf(error)}`);
        this.shown = undefined;
      });
  }

  close(): void {
    clearInterval(this.poll);
  }

  private refresh(): void {
    const { link } = this.parts.pairing;
    if (!link) return;
    try {
      const servers = Pins.all(this.parts.state);
      const stamp = servers.map((pins) => pins.stamp).join();
      if (stamp === (this.shown?.link === link ? this.shown.stamp : '')) return;
      this.shown = { link, stamp };
      const reviews = servers.flatMap((pins) =>
        this.open(pins)
          .slice(0, MAX_SHOWN)
          .map((review) => forBrowser(pins.server, review)),
      );
      link.send({ type: 'reviews', reviews });
    } catch {
      // The folder cannot be listed. Its tools stay held, and their proxies say why.
    }
  }

  /** One damaged file does not hide the other servers' reviews. */
  private open(pins: Pins): Review[] {
    try {
      return pins.reviews().filter(({ isDeclined }) => !isDeclined);
    } catch (error) {
      this.parts.report(messageOf(error));
      return [];
    }
  }

  private async answer(id: string, accepted: boolean): Promise<void> {
    const { state, audit, engine } = this.parts;
    for (const pins of Pins.all(state)) {
      const review = this.open(pins).find((each) => each.id === id);
      if (!review) continue;
      await audit.append({
        ...{ kind: 'decision', site: pins.server, channel: 'tool', score: 0, findings: [] },
        destination: `definition ${id} of ${review.tools.map(({ after }) => after.name).join(', ')}`,
        verdict: accepted ? 'allow' : 'block',
        ...{ basis: 'person', decidedBy: 'person', rulesHash: engine.rulesHash },
      });
      if (accepted) pins.accept(review);
      else pins.decline(review);
    }
  }
}

function forBrowser(server: string, { id, isFirst, tools }: Review): DefinitionReview {
  return {
    ...{ id, server, isFirst },
    tools: tools.map(({ before, after, unasked }) => ({
      name: after.name,
      unasked,
      before: before && textOf(before),
      after: textOf(after),
    })),
  };
}

/** YAML keeps a description's lines apart, which a diff needs. What a model will obey comes first. */
function textOf({ name: _name, description, ...rest }: Definition): string {
  return stringify({ description, ...rest }, { lineWidth: 0 }).trimEnd();
}
