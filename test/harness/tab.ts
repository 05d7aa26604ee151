import { until } from '../../src/demo/browsers/until';

type Button = 'left' | 'middle' | 'right';

/** What Playwright's and Puppeteer's pages have in common. */
export interface DriverPage {
  goto(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  url(): string;
  evaluate(expression: string): Promise<unknown>;
  frames(): Pick<DriverPage, 'evaluate'>[];
  bringToFront(): Promise<void>;
  screenshot(options: { path: `${string}.png` }): Promise<unknown>;
  isClosed(): boolean;
  close(): Promise<void>;
  mouse: {
    move(x: number, y: number): Promise<void>;
    down(options: { button: Button }): Promise<void>;
    up(options: { button: Button }): Promise<void>;
  };
  keyboard: { type(text: string): Promise<void>; press(key: never): Promise<void> };
}

/** A CSS selector, which also looks inside open shadow roots, or the exact text of a button or link. */
export type Target = string | { text: string };

/** Runs in the page. */
function centreOf(target: Target) {
  const all = (root: Document | ShadowRoot, selector: string): Element[] => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll('*')].flatMap((each) =>
      each.shadowRoot ? all(each.shadowRoot, selector) : [],
    ),
  ];
  const matches =
    typeof target === 'string'
      ? all(document, target)
      : all(document, 'button, a, summary, label').filter((each) => each.textContent?.trim() === target.text);
  const element = matches.find(
    (each) => each.getClientRects().length > 0 && !each.matches(':disabled, [aria-disabled="true"]'),
  );
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const box = element?.getClientRects()[0];
  return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** One tab or window, in either browser. Clicks and keys are trusted input. */
export class Tab {
  /** The Playwright page on Chromium, the Puppeteer page on Firefox. */
  readonly page: DriverPage;

  constructor(page: DriverPage) {
    this.page = page;
  }

  /** Navigates as the address bar does, and waits for the load event. */
  async goto(url: string): Promise<void> {
    await this.page.goto(url);
  }

  async reload(): Promise<void> {
    await this.page.reload();
  }

  /** The address of the document. An error page gives `chrome-error:` or `about:neterror`. */
  url(): Promise<string> {
    return this.evaluate(() => document.documentURI);
  }

  /** Runs `script` in the page's own world. It cannot use outer variables: pass them in `argument`, as JSON. */
  evaluate<R, A = undefined>(script: (argument: A) => R, argument?: A): Promise<Awaited<R>> {
    return this.page.evaluate(`(${script})(${JSON.stringify(argument)})`) as Promise<Awaited<R>>;
  }

  /** Evaluates until the result is truthy, across navigations. */
  waitFor<R, A = undefined>(script: (argument: A) => R, argument?: A) {
    return until(() => this.evaluate(script, argument), `${script} with ${JSON.stringify(argument)}`);
  }

  /** The page's last frame, as a tab that can only evaluate and wait. It follows that frame's replacements. */
  frame(): Tab {
    const evaluate = (expression: string) => this.page.frames().slice(1).at(-1)?.evaluate(expression);
    return new Tab({ evaluate } as DriverPage);
  }

  async waitForUrl(start: string): Promise<void> {
    await this.waitFor(
      (url) => document.documentURI.startsWith(url) && document.readyState === 'complete',
      start,
    );
  }

  async hover(target: Target): Promise<void> {
    await this.page.bringToFront();
    const { x, y } = await until(
      () => this.evaluate(centreOf, target),
      `an enabled ${JSON.stringify(target)}`,
    );
    await this.page.mouse.move(Math.round(x), Math.round(y));
  }

  /** Waits for the target to be shown and enabled. Does not wait for what the click starts. */
  async click(target: Target, button: Button = 'left'): Promise<void> {
    await this.hover(target);
    await this.page.mouse.down({ button });
    await this.page.mouse.up({ button });
  }

  async clickInFrame(target: Target): Promise<void> {
    await this.page.bringToFront();
    const { x, y } = await this.frame().waitFor(centreOf, target);
    const corner = await this.evaluate(() =>
      [...document.querySelectorAll('iframe')].at(-1)?.getBoundingClientRect().toJSON(),
    );
    await this.page.mouse.move(Math.round(corner.x + x), Math.round(corner.y + y));
    await this.page.mouse.down({ button: 'left' });
    await this.page.mouse.up({ button: 'left' });
  }

  async type(target: Target, text: string): Promise<void> {
    await this.click(target);
    await this.page.keyboard.type(text);
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key as never);
  }

  async screenshot(path: `${string}.png`): Promise<void> {
    await this.page.bringToFront();
    await this.page.screenshot({ path });
  }

  async close(): Promise<void> {
    if (!this.page.isClosed()) await this.page.close();
  }
}
