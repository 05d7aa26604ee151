import type { IncomingMessage, ServerResponse } from 'node:http';
import * as v from 'valibot';
import { version } from '../../../package.json';
import type { Engine } from '../../engine/engine-api';
import { CaseSchema } from '../../policy/case';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import type { AuditFile } from './audit-file';
import { AppNameSchema, type GateConfig, policyFor } from './config';
import { DENIALS } from './denials';
import { checkHost, checkOrigin, hangUpSignal, Refusal, readJson, sendJson } from './door';
import { endOfTurn } from './end-of-turn';
import type { Pairing } from './pairing';
import type { Pipeline } from './pipeline';
import { Rate } from './rate';
import { ScrapeRequestSchema, scrape, unreadPage } from './scrape/scrape';
import { authenticate, type Caller } from './tokens';

const MAX_TOOL_NAME = 200;
const SCRAPE_PATH = '/v2/scrape';

const Id = v.nullish(v.pipe(v.string(), v.maxLength(200, 'Expected at most 200 characters')));

/** What a hook may add to a case. */
const WhoSchema = v.object({
  app: v.nullish(AppNameSchema),
  thread: Id,
  run: Id,
  parent: Id,
  subagent: v.nullish(v.boolean()),
  waitSeconds: v.nullish(v.pipe(v.number(), v.gtValue(0))),
});

export interface RouteParts {
  engine: Engine;
  config: GateConfig;
  pipeline: Pipeline;
  pairing: Pairing;
  audit: AuditFile;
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
  private scrapes = 0;
  private readonly table = new Map<string, [method: string, (exchange: Exchange) => unknown]>([
    ['/v1/check', ['POST', (exchange) => this.check(exchange)]],
    ['/v1/status', ['GET', (exchange) => this.status(exchange)]],
    ['/v1/audit', ['GET', (exchange) => this.audit(exchange)]],
    [SCRAPE_PATH, ['POST', (exchange) => this.scrape(exchange)]],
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
      if (path === SCRAPE_PATH && status >= 429) sendJson(response, 200, unreadPage(message));
      else sendJson(response, status, { verdict: 'block', code, reason: DENIALS[code], error: message });
    }
  }

  private async route(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkHost(request, this.parts.hosts);
    checkOrigin(request, path === '/health');
    if (path === '/health') {
      sendJson(response, 200, { status: 'ok', instance: this.parts.instance });
      return;
    }
    const caller = authenticate(request.headers.authorization, this.parts.token);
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
    sendJson(response, response.statusCode, reply);
  }

  private async check({ request, response, caller }: Exchange): Promise<unknown> {
    const body = await readJson(request, this.parts.config.limits.bodyBytes);
    // Calls that are judged back to back, with no system call between them, find the processor's caches warm.
    await endOfTurn();
    const input = parseBody(CaseSchema, body);
    if ((input.tool?.length ?? 0) > MAX_TOOL_NAME) throw new Refusal(400, '"tool" is too long for a name');
    const who = parseBody(WhoSchema, body);
    const app = caller.app ?? who.app;
    const named = app || who.thread || who.run || who.parent;
    const lineage = {
      app: app ?? 'agent',
      thread: who.thread || undefined,
      run: who.run || undefined,
      parent: who.parent || undefined,
      subagent: who.subagent ?? false,
      mode: input.mode ?? undefined,
    };
    const result = await this.parts.pipeline.check({
      case: input,
      lineage: named ? lineage : undefined,
      waitSeconds: who.waitSeconds ?? undefined,
      signal: () => hangUpSignal(response),
    });
    if (result.code === 'rate' || result.code === 'run-cap' || result.code === 'pending-cap') {
      response.statusCode = 429;
    }
    return result;
  }

  private async scrape({ request, response, caller }: Exchange): Promise<unknown> {
    const { pipeline, engine, config } = this.parts;
    const { url } = parseBody(ScrapeRequestSchema, await readJson(request, config.limits.bodyBytes));
    if (this.scrapes >= config.limits.pending) return unreadPage(DENIALS['pending-cap']);
    this.scrapes++;
    try {
      const question = { url, app: caller.app ?? 'khoj', signal: hangUpSignal(response) };
      return await scrape(question, { pipeline, engine, config: config.scrape });
    } finally {
      this.scrapes--;
    }
  }

  private status({ caller }: Exchange): unknown {
    const { config, pairing, pipeline, engine } = this.parts;
    return {
      version,
      mode: policyFor(config, caller.app ?? 'agent').mode,
      browser: pairing.link ? 'connected' : pairing.paired ? 'disconnected' : 'unpaired',
      lockdown: pairing.lockdown,
      adjudicator: config.adjudicator !== undefined,
      pending: pipeline.pending,
      rulesHash: engine.rulesHash,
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

function parseBody<Schema extends v.GenericSchema>(schema: Schema, body: unknown): v.InferOutput<Schema> {
  try {
    return parseOrExplain(schema, body);
  } catch (error) {
    throw new Refusal(400, messageOf(error));
  }
}
