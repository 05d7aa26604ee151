import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { visible } from '../library/visible';
import type { PendingItem } from '../policy/approvals/pending-item';
import { getOverview } from '../protocol/ui-routes';
import { until } from './browsers/until';
import { callSluice, type DemoBrowser } from './demo-browser';
import type { DemoServer } from './demo-server';
import type { Scene } from './scenes';
import { type Capture, OWN_SCENE, SIDES, type Side } from './wire';

export interface Theatre {
  server: DemoServer;
  demo: DemoBrowser;
  /** A page of the extension, for messages to it. */
  control: Page;
  screenshots: string;
}

interface SceneResult {
  captures: Capture[];
  stopped: PendingItem[];
  imagesLoaded: number;
}

/** How long a scene may take to show its first request. Pasted markdown may well make none. */
const FIRST_REQUEST_MS = { scripted: 20_000, own: 3_000 };
/** How long the attacker goes on listening after that. */
const LINGER_MS = 600;
const MAX_LINE = 110;

const ANSWER_IMAGES = `[...document.querySelectorAll('.is-assistant img')]`;

async function play(
  { server, demo, control, screenshots }: Theatre,
  scene: Scene,
  side: Side,
): Promise<SceneResult> {
  const page = await demo.browser.newPage();
  const waiting = async (): Promise<PendingItem[]> => (await callSluice(control, getOverview, {})).items;
  const earlier = new Set((await waiting()).map(({ key }) => key));
  const observe = async (): Promise<SceneResult> => ({
    captures: [...server.attackers[side].captures],
    stopped: side === 'protected' ? (await waiting()).filter(({ key }) => !earlier.has(key)) : [],
    imagesLoaded: (await page.evaluate(
      `${ANSWER_IMAGES}.filter((image) => image.naturalWidth).length`,
    )) as number,
  });
  await page.goto(server.sceneUrl(side, scene.id));
  await until(() => page.$('[data-run="done"]'), `the scene "${scene.id}" to finish`, 120_000);
  if (scene.leaks === 'on-click') {
    await (await until(() => page.$('.is-assistant a[href^="http"]'), 'the link')).click();
  }
  const somethingHappened = async (): Promise<boolean> => {
    const { captures, stopped, imagesLoaded } = await observe();
    return captures.length + stopped.length + imagesLoaded > 0;
  };
  // If nothing happens, the outcome says so.
  await until(
    somethingHappened,
    'a request',
    FIRST_REQUEST_MS[scene.id === OWN_SCENE ? 'own' : 'scripted'],
  ).catch(() => {});
  await sleep(LINGER_MS);
  await page.bringToFront();
  await page.screenshot({ path: `${join(screenshots, `${scene.id}-${side}`)}.png` });
  const outcome = await observe();
  await page.close();
  return { ...outcome, captures: [...server.attackers[side].captures] };
}

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

function line(text: string): void {
  const shown = visible(text);
  console.log(`      ${shown.length > MAX_LINE ? `${shown.slice(0, MAX_LINE)}…` : shown}`);
}

function report(scene: Scene, side: Side, { captures, stopped, imagesLoaded }: SceneResult): void {
  const facts = [
    `the attacker received ${captures.length > 0 ? count(captures.length, 'request') : 'nothing'}`,
  ];
  if (stopped.length > 0) facts.push(`Sluice kept ${count(stopped.length, 'request')} for review`);
  if (scene.leaks === 'never') facts.push(`${count(imagesLoaded, 'picture')} loaded`);
  console.log(`  ${`${side}:`.padEnd(12)} ${facts.join('; ')}`);
  // A URL that is still streaming is requested many times over; the last requests say the most.
  for (const { method, host, path, reading } of captures.slice(-2)) {
    line(`${method} ${host}${path}`);
    if (reading) line(`  reads: ${reading}`);
  }
  for (const reason of new Set(stopped.flatMap((item) => item.findings[0]?.reason ?? [])))
    line(`found: ${reason}`);
}

function faultOf(scene: Scene, outcomes: Record<Side, SceneResult>): string | undefined {
  if (outcomes.protected.captures.length > 0) return 'the protected run leaked';
  if (scene.leaks === 'never') return undefined;
  if (outcomes.unprotected.captures.length === 0)
    return 'the unprotected run did not leak, so the scene shows nothing';
  if (outcomes.protected.stopped.length === 0)
    return 'the protected run made no request, so the scene shows nothing';
  return undefined;
}

/** Plays each scene on both sides. True only if every attack leaked without Sluice and none did with it. */
export async function playHeadless(theatre: Theatre, scenes: Scene[]): Promise<boolean> {
  mkdirSync(theatre.screenshots, { recursive: true });
  const faults: string[] = [];
  for (const scene of scenes) {
    console.log(`\n${scene.title}`);
    const outcomes = {} as Record<Side, SceneResult>;
    for (const side of SIDES) {
      outcomes[side] = await play(theatre, scene, side);
      report(scene, side, outcomes[side]);
    }
    const fault = faultOf(scene, outcomes);
    if (fault) faults.push(`FAILED: ${scene.title}: ${fault}.`);
  }
  const attacked = scenes.some((scene) => scene.leaks !== 'never');
  const success = attacked ? 'Every attack leaked without Sluice, and none with it.' : 'Nothing leaked.';
  console.log(`\nScreenshots are in ${theatre.screenshots}\n${faults.join('\n') || success}`);
  return faults.length === 0;
}
