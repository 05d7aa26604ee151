import type { Started, Written } from '../detector-api';
import type { ToolDetector, ToolSignal } from './signal';
import { replaceStandIns } from './stand-ins';

/** What following one call has found so far. */
export class CallEffects {
  /** The first for each detector. */
  readonly signals = new Map<ToolDetector, ToolSignal>();
  readonly urls = new Set<string>();
  readonly sent = new Set<string>();
  readonly started: Started[] = [];
  reachesNetwork = false;

  constructor(readonly written: Written[]) {}

  detected(detector: ToolDetector | undefined, place: string, text: string): void {
    if (detector && !this.signals.has(detector)) this.signals.set(detector, { detector, place, text });
  }

  /** Both lists are empty for a program that may use the network in a way that is not known. */
  reachedNetwork(urls: readonly string[], sent: readonly string[] = []): void {
    this.reachesNetwork = true;
    for (const url of urls) this.urls.add(url);
    for (const text of sent) this.sent.add(replaceStandIns(text, ' ').trim());
  }
}
