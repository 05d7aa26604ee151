import { EventEmitter } from 'node:events';
import { GateSession } from '../../../../src/background/gate/gate-session';
import { AgentSources } from '../../../../src/gate/agents/sources';
import { createAssess } from '../../../../src/gate/assess';
import { BrowserLink } from '../../../../src/gate/browser-link';
import { parseConfig } from '../../../../src/gate/config';
import { Metrics } from '../../../../src/gate/metrics';
import { Pipeline } from '../../../../src/gate/pipeline';
import { caseQuestion } from '../../../../src/gate/read-question';
import { engine } from '../../engine/trying';

export const STATE_DIR = '/var/lib/sluice-state';

/** The gate's pipeline, with an unsealed link to a fake extension. */
export class FakeGate {
  audit = [];
  pairing = { link: undefined, lockdown: false };
  session;
  private pipeline;

  constructor(private settings = {}) {
    this.restart();
  }

  restart() {
    const config = parseConfig(this.settings);
    const assess = createAssess(engine, STATE_DIR);
    this.pipeline = new Pipeline({
      ...{ engine, config, pairing: this.pairing, hasOwnRules: false },
      audit: { append: async (entry) => void this.audit.push(entry) },
      offload: { assess: async (job) => assess(job) },
      sources: new AgentSources(),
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
  check(body, caller = {}, signal = new AbortController().signal) {
    return this.pipeline.check({ ...caseQuestion(body, caller), bytes: 0, signal: () => signal });
  }
}
