/**
 * A sandboxed frame may not leave by itself, so it passes a link up to the page, which judges it and follows it. The
 * frame's own script can send this too. It gains no more than by putting a link under the pointer.
 */
export interface PreviewLink {
  url: string;
  newTab: boolean;
}

/** The field of a posted message that holds the link. */
export const LINK_FIELD = 'sluicePreviewLink';
/** Fired on the window for a link that the frame's sandbox allows, with the link as JSON in its `detail`. */
export const PREVIEW_LINK = 'sluice-preview-link';

export function isInSandbox(): boolean {
  return window !== top && self.origin === 'null';
}

export function passUp(link: PreviewLink): void {
  parent.postMessage({ [LINK_FIELD]: link }, '*');
}

/** Whether a link or `open` with this target leaves the frame, and if so, whether for a new tab. */
export function leavesFor(target: string): 'tab' | 'new-tab' | undefined {
  const name = target.toLowerCase();
  if (name === '_top' || (name === '_parent' && parent === top)) return 'tab';
  const isInner = ['', '_self', '_parent'].includes(name) || document.getElementsByName(target).length > 0;
  return isInner ? undefined : 'new-tab';
}
