import { RecentMap } from '../../engine/recent-map';
import { addressesIn, keyOfAddress } from '../../engine/tools/destinations';
import { parseUrl, withoutFragment } from '../../policy/address';
import { Provenance, urlsIn, urlsTypedIn } from '../../policy/conversation/provenance';
import type { GateCall } from '../../policy/tools/gate-call';
import type { Decision } from '../../policy/verdict/decision';
import { judgedCase } from '../../policy/verdict/judge-call';
import { stringsIn } from '../json-values';

const MAX_SESSIONS = 200;
const MAX_HANDED_ON = 10_000;
/** Of one call or prompt. Reading more would hold up other calls. */
const MAX_URLS = 500;
const MAX_CHARS = 200_000;
const MAX_KEPT_OF_CALL = 1_500;
/** How long a task may take to reach the agent that it is for. */
const HAND_OVER_MS = 10 * 60_000;
const MAX_RECIPIENTS_LENGTH = 1_000;
/** A URL that the model put into a file is commonplace, and the person may well type it afterwards. */
const FILE_WRITE = /^(?:write|edit|apply_patch|str_replace)/i;

interface Session {
  provenance: Provenance;
  /** Where the person started the agent. */
  project?: string;
}

/** Which URLs the person typed or a search returned, in the sessions of command-line agents. No prompt is kept. */
export class AgentSources {
  private readonly sessions = new RecentMap<string, Session>(MAX_SESSIONS);
  /** When some model wrote each URL into a task or a command, from which it may return as a prompt. */
  private readonly handedOn = new RecentMap<string, number>(MAX_HANDED_ON, (at) => this.noteLoss(at));
  /** Until then, a prompt may hold a URL that was handed on and that could not be kept. */
  private doubtUntil = 0;

  setProject(session: string, project: string): void {
    this.open(session).project = project;
  }

  projectOf(session: string): string | undefined {
    return this.sessions.get(session)?.project;
  }

  addPrompt(session: string, prompt: string): void {
    if (Date.now() < this.doubtUntil) return;
    const { provenance } = this.open(session);
    provenance.addTyped(prompt.slice(0, MAX_CHARS), (destination) => !this.handedOn.has(keyOf(destination)));
  }

  /** A search may echo its query, so a URL that stands in that does not count. */
  addSearch(session: string, query: unknown, results: readonly string[]): void {
    const { provenance } = this.open(session);
    provenance.addComposed(`\n${stringsIn(query).join('\n')}\n`);
    for (const url of results.slice(0, MAX_URLS)) provenance.addSource(url, 'search');
  }

  /** Those of a call's URLs that have a source. */
  sourcedIn(session: string, args: unknown): string[] {
    const provenance = this.sessions.get(session)?.provenance;
    if (!provenance) return [];
    const texts = stringsIn(args);
    // A shell or a fetch tool may take as one URL what prose would end earlier.
    const whole = texts.filter((text) => /^https?:\/\/\S+$/i.test(text)).slice(0, MAX_URLS);
    return [...new Set([...whole, ...urlsAmong(texts)])].filter((url) => provenance.sourceOf(url));
  }

  /** Those of a call's recipients and accounts that the person typed. */
  typedIn(session: string, args: unknown): string[] {
    const provenance = this.sessions.get(session)?.provenance;
    const short = stringsIn(args).filter((text) => text.length <= MAX_RECIPIENTS_LENGTH);
    return addressesIn(short.join('\n').slice(0, MAX_CHARS)).filter((address) =>
      provenance?.wasTyped(address),
    );
  }

  /**
   * When an agent gives a task to another agent's program, that one's hook reports the task as the person's
   * prompt. So the gate keeps the URLs that an allowed call carried and that were not judged as its
   * destination.
   */
  noteAllowed(call: GateCall, decision: Decision): void {
    const { tool, args, conversation } = judgedCase(call);
    if (tool === undefined || call.policy?.kind === 'local' || FILE_WRITE.test(tool)) return;
    const whole = stringsIn(args).join('\n');
    const text = whole.slice(0, MAX_CHARS);
    const urls = [...urlsTypedIn(text), ...addressesIn(text)];
    if (whole.length > MAX_CHARS || urls.length > MAX_KEPT_OF_CALL) this.noteLoss(Date.now());
    const judged = [
      ...decision.innerUrls,
      ...(call.trustSources ? [...conversation.sources, ...conversation.user] : []),
    ];
    const vouched = new Set(judged.slice(0, MAX_URLS).map(keyOf));
    for (const key of urls.slice(0, MAX_KEPT_OF_CALL).map(keyOf)) {
      if (!vouched.has(key)) this.handedOn.set(key, Date.now());
    }
  }

  private noteLoss(handedOnAt: number): void {
    this.doubtUntil = Math.max(this.doubtUntil, handedOnAt + HAND_OVER_MS);
  }

  private open(key: string): Session {
    const session = this.sessions.get(key) ?? { provenance: new Provenance() };
    this.sessions.set(key, session);
    return session;
  }
}

function urlsAmong(texts: readonly string[]): string[] {
  const text = texts.filter((each) => each.includes('://')).join('\n');
  return urlsIn(text.slice(0, MAX_CHARS)).slice(0, MAX_URLS);
}

/** Short, since a URL may be as long as a call. Two that agree this far are both distrusted. */
function keyOf(url: string): string {
  const href = parseUrl(url)?.href;
  return (href ? withoutFragment(href).replace(/^https?:/, '') : keyOfAddress(url)).slice(0, 300);
}
