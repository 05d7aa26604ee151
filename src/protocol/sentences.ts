import browser from 'webextension-polyfill';

/** Chinese has no capitals, and its full stop brings its own space. */
export function isChinese(): boolean {
  return browser.i18n.getMessage('language').startsWith('zh');
}

/** What stands between two sentences. */
export function sentenceGap(): string {
  return isChinese() ? '' : ' ';
}

/** Whole sentences, one after the other. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(sentenceGap());
}
