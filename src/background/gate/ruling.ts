import { strictest } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import type { BudgetSnapshot } from '../../policy/budget';
import type { Decision } from '../../policy/decision';
import type { Situation } from '../../policy/judge';
import { stricterMode } from '../../policy/mode';
import { callerSituation, type GateCall, judgeCall, judgedCase } from '../../protocol/gate-call';
import type { Objection } from '../../protocol/gate-link';
import type { Followed } from '../conversations';
import { RecentMap } from '../recent-map';
import type { Services } from '../services';

const MAX_APPS = 50;

export interface Ruling {
  decision: Decision;
  /** What knows the private text, for redacting. */
  situation: Situation;
  /** The protected origin, or the app's name when the call is tied to no conversation. */
  site: string;
  tied: boolean;
  incognito: boolean;
}

type Needs = Pick<Services, 'settings' | 'engines' | 'conversations' | 'verdicts' | 'tabs'>;

/** Judges the gate's calls with what only the extension knows: the conversation, the rules and the grants. */
export class Rulings {
  /** For calls that are tied to no conversation, by app. */
  private readonly budgets = new RecentMap<string, BudgetSnapshot>(MAX_APPS);

  constructor(private readonly needs: Needs) {}

  async rule(call: GateCall, objection: Objection | undefined): Promise<Ruling> {
    const { conversations, settings } = this.needs;
    const [own] = conversations.find(
      ({ site, thread }) => !!thread && thread === call.thread && !!settings.site(site),
    );
    // Khoj names no conversation. The one last used in that app is most likely the one at risk.
    const [likely] = own ? [] : conversations.find(({ site }) => settings.site(site)?.profile === call.app);
    const ruling = own ? this.withinConversation(call, own) : this.alone(call, likely);
    const tabId = (own ?? likely)?.tabId;
    const tab = tabId === undefined ? undefined : await this.needs.tabs.info(tabId);
    const decision = objection ? joined(ruling.decision, objection) : ruling.decision;
    return { ...ruling, decision, tied: !!own, incognito: tab?.incognito ?? false };
  }

  private withinConversation(call: GateCall, followed: Followed): Omit<Ruling, 'tied' | 'incognito'> {
    const { conversation, site } = followed;
    // Without a `site`, nothing counts as the app's own origin: the server's "localhost" is not the browser's.
    const situation = { ...this.basics(call, site), conversation };
    return {
      site,
      situation,
      decision: judgeCall(call, situation, call.exposed || conversation.exposed),
    };
  }

  private alone(call: GateCall, likely: Followed | undefined): Omit<Ruling, 'tied' | 'incognito'> {
    const { app } = call;
    const basics = this.basics(call, app, likely?.site);
    const situation = {
      ...callerSituation(basics.engine, call, basics.now, this.budgets.get(app)),
      ...basics,
    };
    const decision = judgeCall(call, situation, true);
    this.budgets.set(app, situation.conversation.budget.snapshot());
    const { tool, args } = judgedCase(call);
    if (!likely || tool === undefined) return { site: app, situation, decision };

    // A guess vouches for no URL, and is too weak a ground to refuse one. It can only make the call ask.
    const { conversation } = likely;
    const isSourced = (url: string): boolean => conversation.provenance.sourceOf(url) !== undefined;
    const evidence = basics.engine.inspectTool({ tool, args }, { text: conversation.text }, isSourced);
    const quotes =
      evidence.verdict !== 'allow' && evidence.findings.some(({ kind }) => kind === 'conversation');
    return {
      site: app,
      situation: { ...situation, conversation },
      decision: quotes ? joined(decision, { ...evidence, verdict: 'ask', basis: 'evidence' }) : decision,
    };
  }

  /** The operator sets the gate's mode. The person's strict mode and an administrator's minimum tighten it. */
  private basics(call: GateCall, grantee: string, origin = grantee): Omit<Situation, 'conversation'> {
    const { settings, engines, verdicts } = this.needs;
    const floor =
      settings.site(origin)?.mode === 'strict' ? 'strict' : settings.effective.restrictions.minimumMode;
    return {
      engine: engines.current,
      now: Date.now(),
      mode: stricterMode(call.mode, floor ?? call.mode),
      isGranted: (url: string, channel: Channel) => verdicts.isGranted(grantee, url, channel),
    };
  }
}

/** The stricter of the two, with the evidence of both. */
function joined(decision: Decision, other: Objection): Decision {
  const verdict = strictest(decision.verdict, other.verdict);
  const news = other.findings.filter(({ rule }) => !decision.findings.some((known) => known.rule === rule));
  const otherLeads =
    other.verdict === verdict && (verdict !== decision.verdict || verdict === 'block' || news.length > 0);
  return {
    ...decision,
    verdict,
    basis: otherLeads ? other.basis : decision.basis,
    score: Math.max(decision.score, other.score),
    findings: [...decision.findings, ...news].sort((a, b) => b.score - a.score),
    views: [
      ...decision.views,
      ...other.views.filter(({ marks }) => marks.some((mark) => news.some(({ rule }) => rule === mark.rule))),
    ],
    error: decision.error ?? other.error,
  };
}
