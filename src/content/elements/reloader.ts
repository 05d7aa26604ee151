import { call } from '../../protocol/call';
import { mayReload } from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';
import { onRealInput } from '../listen';
import { canReload, reloadThisFrame } from './reload-frame';

/** The releases of one answer come within this time. */
const GATHER_MS = 200;

interface Wish {
  outcome: Outcome;
  otherwise(): void;
}

/**
 * Loads the frame again once a part of it is released that has missed its turn, such as a script that later ones
 * needed. A page that the person has worked in is never reloaded unasked, as that would cost its state.
 */
export class Reloader {
  private wishes: Wish[] = [];
  private isInUse = false;

  constructor() {
    const isNotice = (target: EventTarget): boolean =>
      target instanceof Element && target.hasAttribute('data-sluice-notice');
    onRealInput(['keydown', 'pointerdown'], (event) => {
      this.isInUse ||= !event.composedPath().some(isNotice);
    });
  }

  reloadFor(outcome: Outcome, otherwise: () => void): void {
    if (this.wishes.push({ outcome, otherwise }) === 1) setTimeout(() => this.decide(), GATHER_MS);
  }

  private async decide(): Promise<void> {
    const wishes = this.wishes.splice(0);
    const askedFor = window !== top && wishes.some(({ outcome }) => outcome.basis === 'person');
    const urls = wishes.map(({ outcome }) => outcome.url);
    const wanted = canReload() && (askedFor || !this.isInUse);
    const permitted = wanted && (await call(mayReload, { urls }).catch(() => false));
    if (!permitted || !(await reloadThisFrame())) for (const { otherwise } of wishes) otherwise();
  }
}
