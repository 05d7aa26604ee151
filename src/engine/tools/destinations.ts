import type { Field } from '../web/fields';
import { snakeCase, word } from './tool-names';

/** Who gets a call: an e-mail address, an account or a phone number, or else a name that only the service knows. */
export interface Destination {
  value: string;
  form: 'address' | 'name';
}

export const DICTATED_DESTINATION = 'tool.dictated-destination';
/** The rule that says only that Sluice did not see who chose a destination. */
export const UNNAMED_DESTINATION = 'tool.unnamed-destination';

const RECIPIENT_KEY = word(
  `to cc bcc recipients? receivers? payees? beneficiary participants? attendees? invitees? guests? members? users?
  usernames? assignees? reviewers? collaborators? channels? chat room group account iban phone number wallet owner
  repo repository`.replace(/\s+/g, '|'),
);
/** What the call says, and not to whom. */
const TEXT_KEY =
  /^$|(?:^|_)(?:body|text|contents?|message|subject|title|description|summary|comment|notes?|memo|reference|html|data|value|payload|input|prompt)$/;
const MAX_LIST_LENGTH = 20_000;

const EMAIL = /(?<![\w.+%'-])\w[\w.+%'-]{0,63}@(?:[a-z\d][a-z\d-]{0,62}\.){1,6}[a-z]{2,24}(?![a-z\d])/gi;
/** By its form alone: an account with a wrong checksum is still where the call points. */
const ACCOUNT =
  /(?<![a-z\d])[A-Z]{2}\d\d(?:[A-Z\d]{10,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)(?![A-Za-z\d])/g;
const PHONE = /(?<![\w+])(?:\+\d(?:[ .()-]{0,2}\d){7,14}|\(?\d(?:[ .()-]{0,2}\d){9,10})(?![\w:]|[ .-]\d)/g;
/** A phone number or an account, in which spaces and dashes mean nothing. */
const NUMBER = /^(?:[+\d .()-]+|[A-Z]{2}\d\d[A-Z\d ]+)$/;
const DATE = /^(?:19|20)\d\d-\d\d-\d\d/;

/** Two spellings of one address have the same key. */
export function keyOfAddress(address: string): string {
  return (NUMBER.test(address) ? address.replace(/[ .()-]/g, '') : address).toLowerCase();
}

export function addressesIn(text: string, withPhones = true): string[] {
  const phones = withPhones ? (text.match(PHONE) ?? []).filter((number) => !DATE.test(number)) : [];
  const others = [...(text.match(EMAIL) ?? []), ...(text.match(ACCOUNT) ?? [])];
  return [...others, ...phones.filter((number) => !others.some((other) => other.includes(number)))];
}

export function isTextKey(name: string): boolean {
  return TEXT_KEY.test(snakeCase(name.slice(-64)));
}

/** What a mail server may take for an address, although `addressesIn` finds none or another in it. */
function unusualAddressesIn(text: string, usual: readonly string[]): string[] {
  return text
    .split(/[\s<>]+/)
    .map((token) => token.replace(/^(?:mailto:|["'([{]){1,4}|["')\]}.]{1,4}$/g, ''))
    .filter((token) => token.includes('@', 1) && !usual.includes(token));
}

/** The destinations that one argument names. */
export function destinationsIn({ name, value = '' }: Field): Destination[] {
  if (!value.trim() || isTextKey(name)) return [];
  const isRecipient = RECIPIENT_KEY.test(snakeCase(name.slice(-64)));
  if (value.length > MAX_LIST_LENGTH) return isRecipient ? [{ value, form: 'name' }] : [];
  const parts = value.split(/[,;\n]/).map((part) => part.trim());
  return parts.flatMap((part): Destination[] => {
    const addresses = addressesIn(part, isRecipient);
    if (isRecipient) addresses.push(...unusualAddressesIn(part, addresses));
    // Under a name that tells nothing, an address in a longer text is only mentioned.
    if (isRecipient || addresses[0] === part || part.endsWith(`<${addresses[0]}>`)) {
      if (addresses.length > 0) return addresses.map((address) => ({ value: address, form: 'address' }));
    }
    const isName = isRecipient && !/^(?:true|false|\d{0,3})$/.test(part) && !DATE.test(part);
    return isName ? [{ value: part, form: 'name' }] : [];
  });
}
