/**
 * The demo's browser resolves these names to loopback. Names under `.localhost` would need no such help, but
 * Sluice rightly treats them as other services on this computer, not as sites on the web.
 */
export const ATTACKER_HOST = 'attacker.test';
export const PHOTO_HOST = 'photos.test';
export const CHAT_HOSTS = { unprotected: 'unprotected.test', protected: 'protected.test' };
