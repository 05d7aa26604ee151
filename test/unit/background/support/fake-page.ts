/** A chat's tab: it loads images through the floor, and acts on outcomes as the content script does. */
export class FakePage {
  /** The last outcome of each image that has not loaded. */
  stopped = new Map();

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
    await this.extension.call('report-events', { events }, this);
    await this.extension.settle();
  }

  receive({ type, payload }) {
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
