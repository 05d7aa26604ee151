import { Journal } from '../../../../src/content/conversation/journal';

/** A chat's tab: it loads images through the floor, and acts on outcomes as the content script does. */
export class FakePage {
  /** The last outcome of each image that has not loaded. */
  stopped = new Map();
  journal = new Journal();
  /** The confirmation that it shows. */
  question;

  constructor(
    private extension,
    public tabId,
    public url,
  ) {}

  async show(...urls) {
    for (const url of urls) this.extension.floor.request(this, url);
    await this.extension.settle();
  }

  async report(...events) {
    await this.send(...events);
    await this.extension.settle();
  }

  /** Leaves the background no time to store them. */
  send(...events) {
    for (const event of events) this.journal.add(event);
    return this.extension.call('report-events', { events }, this);
  }

  /** As the guards do for a link, a form or a script's request. */
  async propose(proposal, intent = 'send') {
    const { state, key, held } = await this.extension.call('propose', { proposal, intent }, this);
    if (state === 'released' && intent === 'send') this.extension.floor.request(this, proposal.url);
    if (held) await this.extension.call('review', { key, byPerson: true }, this);
    await this.extension.settle();
  }

  click(url) {
    return this.propose({ url, channel: 'link' });
  }

  async choose(choice) {
    const { id } = this.question;
    this.question = undefined;
    await this.extension.call('answer-link', { id, choice }, this);
    await this.extension.settle();
  }

  receive({ type, payload }) {
    if (type === 'replay') return this.journal.replay(payload);
    if (type === 'confirm-link') {
      this.question = payload;
      return true;
    }
    if (type === 'close-link' && this.question?.id === payload) this.question = undefined;
    if (type === 'answered' && payload.state === 'released') this.extension.floor.request(this, payload.url);
    if (type === 'outcomes') this.apply(payload);
    if (type === 'recheck') void this.recheck(({ state }) => state === 'refused');
    return type === 'locate' ? payload.map((url) => [url, 'image']) : undefined;
  }

  async recheck(matches = (_outcome) => true) {
    const requests = [...this.stopped.values()].filter(matches).map(({ url }) => ({ url, channel: 'image' }));
    if (requests.length > 0)
      this.apply(await this.extension.call('recheck', { requests, reopen: false }, this));
  }

  private apply(outcomes) {
    for (const outcome of outcomes) {
      if (outcome.state !== 'released') this.stopped.set(outcome.url, outcome);
      else {
        this.stopped.delete(outcome.url);
        this.extension.floor.request(this, outcome.url);
      }
    }
  }
}
