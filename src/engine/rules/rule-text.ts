import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { LIMITS } from '../limits';
import { RuleError } from './rule-error';

/**
 * A file's text, without a byte order mark and with LF line ends. Another encoding is refused, since a guess would
 * misread it in silence.
 */
export function decodeRuleText(content: string | Uint8Array): string {
  try {
    const text =
      typeof content === 'string'
        ? content
        : new TextDecoder(getBOMEncoding(content) ?? 'utf-8', { fatal: true }).decode(content);
    return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
  } catch (cause) {
    throw new Error('The file is not UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.', { cause });
  }
}

/** The same within the limit on size, with an error that names the rule file. */
export function ruleFileText(name: string, content: string | Uint8Array): string {
  if (content.length > LIMITS.ruleFileBytes)
    throw new RuleError(name, 1, 1, `the file is larger than the limit of ${LIMITS.ruleFileBytes} bytes`);
  try {
    return decodeRuleText(content);
  } catch (error) {
    throw new RuleError(name, 1, 1, (error as Error).message);
  }
}
