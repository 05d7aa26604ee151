import browser from 'webextension-polyfill';
import type sharedMessages from './messages.json';

type Substitution = string | number;
type Counted<Key> = Key extends `${infer Stem}_other` ? Stem : never;

export interface Translate<Key extends string> {
  (key: Key, ...substitutions: Substitution[]): string;
  /** Picks `KEY_one` or `KEY_other`. The count is `$1`, and the substitutions follow from `$2`. */
  count(key: Counted<Key>, count: number, ...substitutions: Substitution[]): string;
}

function lookUp(key: string, substitutions: Substitution[]): string {
  const texts = substitutions.map((each) => (typeof each === 'number' ? each.toLocaleString() : each));
  return browser.i18n.getMessage(key, texts);
}

/** A `t` that accepts the keys of one surface's messages.json, and the shared ones. */
export function translator<Messages>(): Translate<(keyof Messages | keyof typeof sharedMessages) & string> {
  const translate = (key: string, ...substitutions: Substitution[]): string =>
    lookUp(key, substitutions) || key;
  const count = (key: string, amount: number, ...substitutions: Substitution[]): string => {
    const form = new Intl.PluralRules(translate('language')).select(amount);
    return (
      lookUp(`${key}_${form}`, [amount, ...substitutions]) ||
      translate(`${key}_other`, amount, ...substitutions)
    );
  };
  return Object.assign(translate, { count });
}

export const t = translator<unknown>();
