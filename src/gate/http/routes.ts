import type { IncomingMessage, ServerResponse } from 'node:http';
import { version } from '../../../package.json';
import type { Engine } from '../../engine/engine-api';
import { messageOf } from '../../policy/explain-issues';
import { DEFAULT_APP } from '../../policy/tools/gate-call';
import { agentQuestion, noteAgentEvent } from '../agents/agent-question';
import type { AgentSources } from '../agents/sources';
import { DENIALS } from '../judging/denials';
import { endOfTurn } from '../judging/end-of-turn';
import type { Pipeline } from '../judging/pipeline';
import type { Question } from '../judging/question';
import type { Pairing } from '../link/pairing';
import type { Offload } from '../offload/offload';
import { ScrapeRequestSchema, scrape, unreadPage } from '../scrape/scrape';
import { asBearer, SEARCH_PATH, Searches } from '../scrape/searches';
import type { AuditFile } from '../state/audit-file';
import { type GateConfig, policyFor } from '../state/config';
import type { LastAsked } from '../state/last-asked';
import {
  checkHost,
  checkOrigin,
  hangUpSignal,
  parseBody,
  Refusal,
  readJson,
  sendJson,
  sendText,
} from './http-guards';
import { METRICS_APP, type Metrics } from './metrics';
import { Rate } from './rate';
import { caseQuestion, mcpQuestion, offlineQuestion, type QuestionReader } from './read-question';
import { PROOF_PATH, prove, signerOf } from './signing';
import { authenticate, type Caller } from './tokens';

const SCRAPE_PATH = /^\/v[12]\/scrape$/;
/** The agents' hook takes three missed beats for a gate that hangs. */
const HEARTBEAT_MS = 5_000;

export interface RouteParts {
  engine: Engine;
  config: GateConfig;
  pipeline: Pipeline;
  pairing: Pairing;
  audit: AuditFile;
  offload: Offload;
  sources: AgentSources;
  metrics: Metrics;
  lastAsked: LastAsked;
  token: string;
  instance: string;
  hosts: readonly string[];
  report: (line: string) => void;
}

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  caller: Caller;
}

/** Everything that a token opens. None of it approves, pairs or changes a setting. */
export class Routes {
  private readonly rate: Rate;
  private readonly searches = new Searches();
  private scrapes = 0;
  private readonly table = new Map<string, [method: string, (exchange: Exchange) => unknown]>([
    ['/v1/check', ['POST', (exchange) => this.check(exchange, caseQuestion)]],
    ['/v1/check/mcp', ['POST', (exchange) => this.check(exchange, mcpQuestion)]],
    ['/v1/check/offline', ['POST', (exchange) => this.check(exchange, offlineQuestion)]],
    ['/v1/check/agent', ['POST', (exchange) => this.checkForAgent(exchange)]],
    ['/v1/agent-event', ['POST', (exchange) => this.agentEvent(exchange)]],
    ['/metrics', ['GET', (exchange) => this.metrics(exchange)]],
    ['/v1/status', ['GET', (exchange) => this.status(exchange)]],
    ['/v1/audit', ['GET', (exchange) => this.audit(exchange)]],
    ['/v1/scrape', ['POST', (exchange) => this.scrape(exchange)]],
    ['/v2/scrape', ['POST', (exchange) => this.scrape(exchange)]],
    [SEARCH_PATH, ['GET', (exchange) => this.search(exchange)]],
  ]);

  constructor(private readonly parts: RouteParts) {
    this.rate = new Rate(parts.config.limits.requestsPerMinute);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?', 1)[0] ?? '';
    try {
      await this.route(path, request, response);
    } catch (error) {
      const { status, message } = error instanceof Refusal ? error : new Refusal(500, DENIALS.error);
      if (status === 500) this.parts.report(`A call was denied after a failure: ${messageOf(error)}`);
      const code = status === 429 ? 'rate' : 'error';
      // A model that is told the limit can write its file in parts.
      const reason = status === 413 ? `This call was denied, since ${message}.` : DENIALS[code];
      if (SCRAPE_PATH.test(path) && status >= 429) sendJson(response, 200, unreadPage(message));
      else sendJson(response, status, { verdict: 'block', code, reason, error: message });
    }
  }

  private async route(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkHost(request, this.parts.hosts);
    checkOrigin(request, path === '/health');
    if (path === '/health') {
      const { instance, audit } = this.parts;
      const error = audit.fault;
      sendJson(response, error ? 503 : 200, { status: error ? 'failing' : 'ok', instance, error });
      return;
    }
    if (path === PROOF_PATH) {
      const proof = prove(request, this.parts.token);
      if (!proof) throw new Refusal(400, 'this route takes an app and a nonce');
      sendJson(response, 200, proof);
      return;
    }
    const { authorization } = request.headers;
    const bearer = path === SEARCH_PATH ? asBearer(authorization) : authorization;
    const caller = signerOf(request) ?? authenticate(bearer, this.parts.token);
    if (!caller) throw new Refusal(401, 'the token is missing or wrong');
    // Counted after the token, so that a stranger's flood cannot use up the agent's share.
    if (!this.rate.take(Date.now())) throw new Refusal(429, DENIALS.rate);
    const [method, handle] = this.table.get(path) ?? [];
    if (!method || !handle) throw new Refusal(404, 'there is no such route');
    if (request.method !== method) {
      response.setHeader('allow', method);
      throw new Refusal(405, `this route takes ${method}`);
    }
    const reply = await handle({ request, response, caller });
    if (!response.headersSent) sendJson(response, response.statusCode, reply);
  }

  private async check({ request, response, caller }: Exchange, read: QuestionReader): Promise<unknown> {
    const { config, pipeline } = this.parts;
    let question: Question;
    try {
      const { json, bytes } = await readJson(request, config.limits.bodyBytes);
      // Calls that are judged back to back, with no system call between them, find the processor's caches warm.
      await endOfTurn();
      question = Object.assign(read(json, caller), { bytes, signal: () => hangUpSignal(response) });
    } catch (error) {
      // The parser's own message may quote the body.
      const tooLarge = error instanceof Refusal && error.status === 413;
      await pipeline.recordUnread(
        caller.app ?? DEFAULT_APP,
        tooLarge ? error.message : 'the call was malformed',
      );
      throw error;
    }
    this.parts.lastAsked.note(question.lineage?.app ?? DEFAULT_APP);
    const result = await pipeline.check(question);
    if (result.code === 'rate' || result.code === 'run-cap' || result.code === 'pending-cap') {
      response.statusCode = 429;
    }
    return result;
  }

  private async checkForAgent(exchange: Exchange): Promise<unknown> {
    const heartbeat = setInterval(() => exchange.response.writeProcessing(), HEARTBEAT_MS);
    try {
      return await this.check(exchange, (body, caller) => agentQuestion(body, caller, this.parts));
    } finally {
      clearInterval(heartbeat);
    }
  }

  private async agentEvent({ request, caller }: Exchange): Promise<unknown> {
    const { json } = await readJson(request, this.parts.config.limits.bodyBytes);
    noteAgentEvent(json, caller, this.parts);
    return {};
  }

  private async scrape({ request, response, caller }: Exchange): Promise<unknown> {
    const { pipeline, engine, offload, config } = this.parts;
    const { url } = parseBody(ScrapeRequestSchema, (await readJson(request, config.limits.bodyBytes)).json);
    if (this.scrapes >= config.limits.pending) return unreadPage(DENIALS['pending-cap']);
    this.scrapes++;
    try {
      const question = { url, app: caller.app ?? 'khoj', signal: hangUpSignal(response) };
      this.parts.lastAsked.note(question.app);
      return await scrape(question, {
        pipeline,
        engine,
        offload,
        searches: this.searches,
        config: config.scrape,
      });
    } finally {
      this.scrapes--;
    }
  }

  private async search({ request, response, caller }: Exchange): Promise<void> {
    const { pipeline, config } = this.parts;
    const question = { path: request.url ?? '', app: caller.app ?? 'khoj', signal: hangUpSignal(response) };
    this.parts.lastAsked.note(question.app);
    sendText(
      response,
      200,
      'text/html; charset=utf-8',
      await this.searches.relay(question, pipeline, config.scrape),
    );
  }

  private async metrics({ response, caller }: Exchange): Promise<void> {
    // The counts are of every app, which an agent has no business knowing.
    if (caller.app !== undefined && caller.app !== METRICS_APP) {
      throw new Refusal(403, 'this takes the main token, or that of "sluice gate setup metrics"');
    }
    const { metrics, pipeline, pairing, audit } = this.parts;
    const { linkState: link, lockdown } = pairing;
    const text = await metrics.render({ waiting: pipeline.pending, link, lockdown, healthy: !audit.fault });
    sendText(response, 200, metrics.contentType, text);
  }

  private status({ caller }: Exchange): unknown {
    const { config, pairing, pipeline, engine, audit, lastAsked } = this.parts;
    return {
      version,
      mode: policyFor(config, caller.app ?? DEFAULT_APP).mode,
      browser: pairing.linkState,
      lockdown: pairing.lockdown,
      adjudicator: config.adjudicator !== undefined,
      pending: pipeline.pending,
      lastAsked: lastAsked.list(caller.app),
      rulesHash: engine.rulesHash,
      error: audit.fault,
    };
  }

  /** An agent may read this, so it has neither evidence nor destinations, and only that app's entries. */
  private audit({ caller }: Exchange): unknown {
    const entries = this.parts.audit.recent
      .filter(({ entry }) => caller.app === undefined || entry.site === caller.app)
      .map(({ at, entry }) => ({
        at: new Date(at).toISOString(),
        app: entry.site,
        call: entry.channel === 'tool' ? entry.destination.split(' ', 1)[0] : entry.channel,
        verdict: entry.verdict,
        decidedBy: entry.decidedBy,
      }));
    return { entries };
  }
}
