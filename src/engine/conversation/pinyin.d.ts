/** The package's main module makes a collator as it loads, which would slow every wake. */
declare module 'tiny-pinyin/dist/core.js' {
  export function isSupported(): boolean;
  export function convertToPinyin(text: string, separator: string, lowerCase: boolean): string;
}
