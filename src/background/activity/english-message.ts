import browser from 'webextension-polyfill';

/** A message for the log, which is in English whatever the browser's language. scripts/build/locales.ts lists them. */
export function englishMessage(name: string, values?: string | string[]): string {
  return browser.i18n.getMessage(`english_${name}`, values);
}
