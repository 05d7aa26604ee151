import type { Channel } from '../../engine/request';
import { opensDocument, withoutFragment } from '../../policy/address';
import type { Conversation } from '../../policy/conversation';
import { type Decision, failedDecision, plainDecision } from '../../policy/decision';
import { isGranted } from '../../policy/grant';
import { type Attempt, contextOf, judgeRequests, type Situation } from '../../policy/judge';
import { withServerChoices } from '../../policy/server-choice';
import { isShielded } from '../../policy/shield';
import type { Site } from '../../policy/site';
import type { Interception } from '../floor/floor';
import type { Services } from '../services';

type Needs = Pick<Services, 'settings' | 'engines' | 'memory' | 'pause'>;

export interface Judged extends Interception {
  /**
   * Set when the page has not asked anew, and Sluice looks again at what it has stopped. With `reopened`, the person
   * wants to see what they have denied.
   */
  again?: 'rechecked' | 'reopened';
}

/** The policy's verdict, with what only the extension knows: grants, earlier answers and the switches. */
export class Verdicts {
  /** A request's hash is needed at each step of its way. */
  private readonly hashes = new WeakMap<Attempt, { site: string; hash: string }>();

  constructor(private readonly needs: Needs) {}

  situation(site: Site, conversation: Conversation): Situation {
    return {
      engine: this.needs.engines.current,
      mode: site.mode,
      now: Date.now(),
      site,
      conversation,
      isGranted: (url, channel) => this.isGranted(site.origin, url, channel),
    };
  }

  isGranted(site: string, url: string, channel: Channel): boolean {
    const { settings, memory } = this.needs;
    return isGranted(settings.effective.grants, {
      site,
      url,
      channel,
      now: Date.now(),
      hashPath: (path) => memory.hash(path),
    });
  }

  /** Under this hash the answer to a request is remembered. */
  hashOf(site: string, request: Attempt): string {
    const known = this.hashes.get(request);
    if (known?.site === site) return known.hash;
    const { url, channel, method = 'GET', headers = {}, body } = request;
    const sent = opensDocument(channel) ? url : withoutFragment(url);
    const hash = this.needs.memory.hash(
      site,
      channel,
      method,
      sent,
      JSON.stringify(headers),
      body?.data ?? '',
    );
    this.hashes.set(request, { site, hash });
    return hash;
  }

  visitHash(site: string, url: string): string {
    return this.needs.memory.hash(site, 'visited', withoutFragment(url));
  }

  /** One decision for each interception. They all come from one site and conversation. */
  decide(interceptions: readonly Judged[], situation: Situation): Decision[] {
    const known = interceptions.map((interception) => this.foregone(interception, situation));
    const open = interceptions.filter((_, index) => !known[index]);
    const attempts = open.map((interception) => withServerChoices(interception, situation));
    const judged = judgeRequests(attempts, situation)
      .map((decision, index) => this.onSecondLook(open[index] as Judged, decision))
      .values();
    return known.map((decision) => decision ?? judged.next().value ?? failedDecision('it was not judged'));
  }

  /** Review approves nothing, and a pause lets out what was waiting only if there is no evidence against it. */
  private onSecondLook({ again }: Judged, decision: Decision): Decision {
    if (again === 'reopened' && decision.verdict === 'allow') return plainDecision('ask', 'person');
    const waitsClean = decision.verdict === 'ask' && decision.findings.length === 0;
    return again === 'rechecked' && waitsClean && this.needs.pause.until
      ? plainDecision('allow', 'paused')
      : decision;
  }

  private foregone(
    { site, request, incognito, topLevel, again }: Judged,
    situation: Situation,
  ): Decision | undefined {
    const { settings, memory, pause } = this.needs;
    const { url, method = 'GET', channel } = request;
    if (settings.effective.lockdown) return plainDecision('block', 'lockdown');
    const approach = {
      url,
      method,
      initiator: site.origin,
      topLevel: channel === 'link' || channel === 'navigation',
    };
    if (isShielded(settings.effective.shieldedPorts, approach)) return plainDecision('block', 'shield');
    if (again === 'reopened') return undefined;
    if (pause.until && !again) return plainDecision('allow', 'paused');
    const answer = memory.recall(this.hashOf(site.origin, request), incognito);
    if (answer?.verdict === 'block') {
      const { findings } = situation.engine.inspect(request, contextOf(situation));
      return { ...plainDecision('block', 'person'), findings };
    }
    // A page keeps its initiator for ever, so Reload, Back and a restored session all meet the floor again.
    const visit = topLevel && method === 'GET' && memory.recall(this.visitHash(site.origin, url), incognito);
    if (!answer && !visit) return undefined;
    const overridden = answer?.verdict === 'override' && !settings.effective.restrictions.forbidOverrides;
    // The URL has gone out once, so the conversation is no evidence against it. A newer rule or term is.
    const subject = { ...request, sourced: true };
    if (!overridden && situation.engine.inspect(subject, { site: site.origin }).verdict === 'block')
      return undefined;
    return plainDecision('allow', answer ? 'person' : 'clicked');
  }
}
