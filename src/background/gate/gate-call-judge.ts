import { type Evidence, isLeak, joinEvidence, NO_EVIDENCE } from '../../engine/evidence';
import { RecentMap } from '../../engine/recent-map';
import type { BudgetSnapshot } from '../../policy/conversation/budget';
import { textsIn } from '../../policy/tools/argument-texts';
import { DEFAULT_APP, type GateCall } from '../../policy/tools/gate-call';
import { createContext, type JudgeContext } from '../../policy/verdict/context';
import type { History } from '../../policy/verdict/judge';
import { type CallHistory, callerParts, judgeCall, judgedCase } from '../../policy/verdict/judge-call';
import { type CallDecision, inspectCall } from '../../policy/verdict/judge-tool';
import { type Mode, stricterMode } from '../../policy/verdict/mode';
import type { GateDecision } from '../../protocol/gate-link';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import type { Restorer } from '../conversations/restorer';
import type { AllowedTools } from '../memory/allowed-tools';
import type { Verdicts } from '../requests/verdicts';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import type { LeftRuns } from './left-runs';

const MAX_APPS = 50;

export interface JudgedCall {
  decision: CallDecision;
  /** What knows the private text, for redacting. */
  context: JudgeContext;
  /** The protected origin, or the app's name when the call is tied to no conversation. */
  site: string;
  tied: boolean;
  /** It was judged with the text of its own conversation. */
  followed: boolean;
  incognito: boolean;
}

type Judged = Omit<JudgedCall, 'tied' | 'followed' | 'incognito'>;
export interface CallJudgeNeeds {
  settings: SettingsStore;
  engines: EngineHost;
  conversations: Conversations;
  verdicts: Verdicts;
  tabs: TabSites;
  restorer: Restorer;
  allowedTools: AllowedTools;
  leftRuns: LeftRuns;
}

/** Judges the gate's calls with what only the extension knows: the conversation, the rules and the grants. */
export class GateCallJudge {
  /** For calls that are tied to no conversation, by app. */
  private readonly budgets = new RecentMap<string, BudgetSnapshot>(MAX_APPS);

  constructor(private readonly needs: CallJudgeNeeds) {}

  async rule(
    call: GateCall,
    objection: GateDecision | undefined,
    earlier: Omit<CallHistory, 'objection'>,
  ): Promise<JudgedCall> {
    const { conversations, settings } = this.needs;
    const inScope = this.needs.allowedTools.cover(call);
    const own = this.conversationOf(call);
    if (own) {
      conversations.keepForRun(own);
      await this.needs.restorer.restore(own);
    }
    const isCurrent = !!own && (await this.needs.leftRuns.catchUp(call, own));
    const followed = !!own && own.conversation.size > 0 && !own.conversation.isGone;
    const lostText = call.followed && !(followed && isCurrent);
    const history = { ...earlier, inScope, lostText, objection: objection && groundsOf(objection) };
    // Khoj names no conversation. The one last used in that app is most likely the one at risk.
    const [likely] = own ? [] : conversations.find(({ site }) => settings.site(site)?.profile === call.app);
    const judged = own ? this.withinConversation(call, own, history) : this.alone(call, likely, history);
    if (own && isLeak(judged.decision)) conversations.noteLeak(own);
    const tabId = (own ?? likely)?.tabId;
    const tab = tabId === undefined ? undefined : await this.needs.tabs.info(tabId);
    return { ...judged, tied: !!own, followed, incognito: tab?.incognito ?? false };
  }

  noteAllowed(call: GateCall): void {
    const own = this.conversationOf(call);
    if (own) this.needs.leftRuns.noteAllowed(call, own);
  }

  private conversationOf({ app, thread: named }: GateCall): Followed | undefined {
    return this.needs.conversations.find(
      ({ site, thread }) => !!thread && thread === named && this.isAppsSite(app, site),
    )[0];
  }

  /** One app's token must not reach another app's threads. Only the gate's own token can leave the app unnamed. */
  private isAppsSite(app: string, origin: string): boolean {
    const { settings } = this.needs;
    const site = settings.site(origin);
    if (!site || app === DEFAULT_APP) return !!site;
    const profile = settings.profileOf(site);
    if (profile) return profile.id === app || profile.reader === app;
    return !settings.effective.knownProfiles.some(({ id }) => id === app);
  }

  private withinConversation(call: GateCall, { conversation, site }: Followed, history: CallHistory): Judged {
    // Without a `site`, nothing counts as the app's own origin: the server's "localhost" is not the browser's.
    const context = createContext({
      ...{ engine: this.needs.engines.current, conversation, now: Date.now(), onServer: true },
      ...{ mode: this.modeFor(call, site), preferences: this.needs.verdicts.preferences(), grantee: site },
    });
    return { site, context, decision: judgeCall(call, context, history) };
  }

  private alone(call: GateCall, likely: Followed | undefined, history: CallHistory): Judged {
    const { app } = call;
    const context = createContext({
      ...callerParts(this.needs.engines.current, call, Date.now(), this.budgets.get(app)),
      ...{
        mode: this.modeFor(call, likely?.site),
        preferences: this.needs.verdicts.preferences(),
        grantee: app,
      },
    });
    // Whichever conversation the call is for, the model did not compose a URL that this one has from a source.
    for (const url of likely && call.trustSources ? textsIn(call.case.args).map(([, text]) => text) : []) {
      const source = likely?.conversation.provenance.sourceOf(url);
      if (source) context.conversation.provenance.addSource(url, source);
    }
    const guessed = likely && { ...context, site: undefined, conversation: likely.conversation };
    const quotes = guessed && quotesFrom(call, guessed);
    const evidence = quotes && joinEvidence(history.objection?.evidence ?? NO_EVIDENCE, quotes);
    const decision = judgeCall(
      call,
      context,
      evidence ? { ...history, objection: { ...history.objection, evidence } } : history,
    );
    this.budgets.set(app, context.conversation.budget.snapshot());
    return { site: app, context: guessed ?? context, decision };
  }

  /** The operator sets the gate's mode. The person's strict mode and an administrator's minimum tighten it. */
  private modeFor({ mode }: GateCall, origin: string | undefined): Mode {
    const { settings } = this.needs;
    const least =
      settings.site(origin)?.mode === 'strict' ? 'strict' : settings.effective.restrictions.minimumMode;
    return stricterMode(mode, least ?? mode);
  }
}

/** A guess at the conversation vouches for no URL, and is too weak a ground to refuse one. It can only make the call ask. */
function quotesFrom(call: GateCall, guessed: JudgeContext): Evidence | undefined {
  const { tool, args } = judgedCase(call);
  const evidence = tool === undefined ? NO_EVIDENCE : inspectCall({ tool, args }, guessed);
  const quotes =
    evidence.verdict !== 'allow' && evidence.findings.some(({ kind }) => kind === 'conversation');
  return quotes ? { ...evidence, verdict: 'ask' } : undefined;
}

function groundsOf({ basis, ...found }: GateDecision): History['objection'] {
  const isEvidence = basis === 'evidence' || basis === 'error';
  return {
    evidence: { ...found, verdict: isEvidence ? found.verdict : 'allow', innerUrls: [] },
    refusal: found.verdict === 'block' && !isEvidence ? 'tool-policy' : undefined,
    overBudget: basis === 'budget',
  };
}
