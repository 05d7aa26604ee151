import { EventEmitter } from 'node:events';
import { GateSession } from '../../../../src/background/gate/gate-session';
import { agentQuestion, noteAgentEvent } from '../../../../src/gate/agents/agent-question';
import { AgentSources } from '../../../../src/gate/agents/sources';
import { Metrics } from '../../../../src/gate/http/metrics';
import { caseQuestion, mcpQuestion } from '../../../../src/gate/http/read-question';
import { createAssess } from '../../../../src/gate/judging/assess';
import { Pipeline } from '../../../../src/gate/judging/pipeline';
import { BrowserLink } from '../../../../src/gate/link/browser-link';
import { parseConfig } from '../../../../src/gate/state/config';
import { FollowedThreads } from '../../../../src/gate/state/followed-threads';
import { engine } from '../../engine/trying';

export const STATE_DIR = '/var/lib/sluice-state';

/** The gate's pipeline, with its disk in memory and an unsealed link to a fake extension. */
export class FakeGate {
  audit = [];
  disk = {};
  pairing = { link: undefined, lockdown: false };
  session;
  private pipeline;
  private parts;

  constructor(private settings = {}) {
    this.restart();
  }

  restart() {
    const config = parseConfig(this.settings);
    this.parts = { config, sources: new AgentSources() };
    const assess = createAssess(engine, STATE_DIR);
    this.pipeline = new Pipeline({
      ...{ engine, config, pairing: this.pairing, hasOwnRules: false },
      audit: { append: async (entry) => void this.audit.push(entry) },
      followed: new FollowedThreads({
        read: (name) => this.disk[name],
        write: (name, value) => Object.assign(this.disk, { [name]: value }),
      }),
      offload: { assess: async (job) => assess(job) },
      sources: this.parts.sources,
      metrics: new Metrics(config),
    });
  }

  pair({ services }) {
    const copy = (message) => JSON.parse(JSON.stringify(message));
    const socket = Object.assign(new EventEmitter(), { readyState: 1, OPEN: 1 });
    const close = () => {
      socket.readyState = 3;
      socket.emit('close');
    };
    Object.assign(socket, { send: (message) => socket.emit('toBrowser', message), terminate: close });
    const channel = {
      seal: async (message) => copy(message),
      open: async (_schema, message) => copy(message),
    };
    this.pairing.link = new BrowserLink(socket, channel, ({ lockdown }) =>
      Object.assign(this.pairing, { lockdown }),
    );
    this.session = new GateSession(services, {
      close,
      send: async (message) => void socket.emit('message', message),
      listen: (receive) => new Promise((resolve) => socket.on('toBrowser', receive).on('close', resolve)),
    });
    void this.session.run();
    return this;
  }

  /** `caller.app` is the app that the token belongs to. */
  check(body, caller = {}, signal = undefined) {
    return this.ask(caseQuestion(body, caller), signal);
  }

  checkMcp(body) {
    return this.ask(mcpQuestion(body, { app: 'mcp' }));
  }

  checkAgent(app, body) {
    return this.ask(agentQuestion(body, { app }, this.parts));
  }

  tell(app, event) {
    noteAgentEvent(event, { app }, this.parts);
  }

  private ask(question, signal = new AbortController().signal) {
    return this.pipeline.check({ ...question, bytes: 0, signal: () => signal });
  }
}
