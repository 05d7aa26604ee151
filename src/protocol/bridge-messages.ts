import type { Site } from '../policy/site';
import type { Proposal } from './content-routes';

/** From the page's world to the content script. The page can forge these, so they approve nothing. */
export type FromPage =
  | { type: 'propose'; id: number; proposal: Proposal; message?: boolean }
  | { type: 'withdraw'; id: number }
  | { type: 'image-failed'; id: number; url: string }
  | { type: 'worker'; id: number }
  | { type: 'tap'; message: unknown };

/** From the content script to the page's world. */
export type ToPage =
  | { type: 'config'; site?: Site; paused: boolean; webRtc: boolean }
  | { type: 'verdict'; id: number; released: boolean; url?: string }
  | { type: 'tap-command'; command: unknown };

/** Fired on a form before `submit()`. The content script cancels it to hold the form. */
export const SCRIPTED_SUBMIT = 'sluice-submit';
