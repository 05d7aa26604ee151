import { RELEASE_MS } from '../../../../src/background/floor/floor';
import { emit } from './fake-browser';

/** A floor like Chromium's: a request fails unless a release waits for it, and a release serves once. */
export class FakeFloor {
  holdsRequests = false;
  /** Makes the next release fail. */
  refusal?: Error;
  /** Decides whether the browser refuses the rules for these settings. */
  refusesRules = (_settings) => false;
  private releases = [];

  /** `sent` collects the URLs that reach the network. */
  constructor(
    private host,
    private sent,
  ) {}

  request({ tabId, url: page }, url, more = {}) {
    const site = this.host.settings.site(new URL(page).origin);
    const { channel = 'image', topLevel } = more;
    const interception = {
      site,
      tabId,
      frameId: 0,
      incognito: false,
      topLevel,
      request: { url, channel, method: 'GET' },
    };
    const release = this.releases.findIndex((each) => each.url === url && each.until > Date.now());
    if (release < 0) return void this.host.intercept(interception);
    this.releases.splice(release, 1);
    this.sent.push(url);
    emit('webRequest.onSendHeaders', { url });
  }

  async resumeNavigation(tabId, url) {
    this.request({ tabId, url: this.host.settings.effective.sites[0].origin }, url);
  }

  async abandonNavigation() {}

  async release({ url }) {
    const { refusal } = this;
    this.refusal = undefined;
    if (refusal) throw refusal;
    this.releases.push({ url, until: Date.now() + RELEASE_MS });
  }

  async apply() {
    if (this.refusesRules(this.host.settings.effective)) throw new Error('Too many rules');
  }

  async endLastingReleases() {}

  async keepPage() {}
  gaps() {
    return [];
  }
}
