import type { Channel } from '../../engine/request';
import type { Basis } from '../../policy/verdict/decision';
import type { Mode } from '../../policy/verdict/mode';
import { translated } from '../../protocol/phrases';
import { isChinese } from '../../protocol/sentences';
import { t } from './i18n';

/** Message names cannot hold a hyphen. */
type Snake<Text extends string> = Text extends `${infer Head}-${infer Tail}`
  ? `${Head}_${Snake<Tail>}`
  : Text;

export function snake<Text extends string>(text: Text): Snake<Text> {
  return text.replaceAll('-', '_') as Snake<Text>;
}

/** A Chinese phrase may start with a name such as notes.md, which must stay as it is. */
export function capitalised(text: string): string {
  return isChinese() ? text : text.charAt(0).toLocaleUpperCase() + text.slice(1);
}

/** "a, b and c" */
export function listed(parts: readonly string[]): string {
  return new Intl.ListFormat(t('language')).format(parts);
}

/** The first two that differ, which is enough for a sentence. */
export function firstListed(parts: readonly string[]): string {
  return listed([...new Set(parts)].slice(0, 2));
}

/** "a, b, c" */
export function commaListed(parts: readonly (string | number)[]): string {
  return parts.join(t('list_separator'));
}

/** "image" */
export function channelName(channel: Channel): string {
  return t(`channel_${channel}`);
}

/** "images" */
export function channelPlural(channel: Channel): string {
  return t(`channels_${channel}`);
}

export function basisSentence(basis: Basis): string {
  return t(`basis_${snake(basis)}`);
}

export function modeName(mode: Mode): string {
  return t(`mode_${mode}`);
}

export function modeSentence(mode: Mode): string {
  return t(`mode_about_${mode}`);
}

export function errorText(cause: unknown): string {
  return translated('status', cause instanceof Error ? cause.message : String(cause));
}

/** An origin as people say it. Anything else, such as an agent's name, stays as it is. */
export function siteName(site: string): string {
  return site.replace(/^https?:\/\//, '');
}
