/** The one address of Sluice's that a page may be led to. Chromium's background answers it with status 204. */
export const NO_CONTENT_PATH = 'no-content';
