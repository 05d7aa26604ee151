import type { Site } from '../policy/settings/site';
import type { Proposal } from './content-routes';

/** From the page's world to the content script. The page can forge these, so they approve nothing. */
export type FromPage =
  | { type: 'propose'; id: number; proposal: Proposal; intent?: 'message' | 'new-tab' }
  | { type: 'withdraw'; id: number }
  | { type: 'worker'; id: number }
  | { type: 'tap'; message: unknown };

/** From the content script to the page's world. */
export type ToPage =
  | { type: 'config'; site?: Site; webRtc: boolean }
  | { type: 'verdict'; id: number; released: boolean }
  | { type: 'tap-command'; command: unknown };

/** Fired on a form before `submit()`. The content script cancels it to hold the form. */
export const SCRIPTED_SUBMIT = 'sluice-submit';
/** Fired on `navigation` when the app adds a listener to it. */
export const ROUTER_LISTENS = 'sluice-router-listens';
/** Fired on `navigation` when the app's router takes a navigation over. */
export const INTERCEPTED = 'sluice-intercepted';
/**
 * Fired on the window, with a failed image as its `relatedTarget`, when code waits for that image or it is outside
 * the document. The content script cancels it if it will tell what becomes of the image.
 */
export const IMAGE_FAILED = 'sluice-image-failed';
/** Fired on an image that waits for the person. */
export const IMAGE_HELD = 'sluice-image-held';
/** Fired on an image that is blocked or denied. */
export const IMAGE_REFUSED = 'sluice-image-refused';
/** Fired on a script element that is released, with the URL to load as its `detail`. */
export const SCRIPT_RELEASED = 'sluice-script-released';
