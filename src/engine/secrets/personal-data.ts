import { parse as parseHost } from 'tldts';
import type { Span, Surroundings, TextDetector } from '../detector-api';
import { spend } from '../work';
import { isAmongNumbers } from './chance';
import { mod97, passesLuhn } from './checksums';

const WORK_PER_CANDIDATE = 15;

type Check = (value: string, around: Surroundings) => boolean;

/** Every pattern given here repeats a bounded number of times, so its cost is linear without RE2. */
export function detectorOf(pattern: RegExp, check: Check): TextDetector {
  return (text, _options, where) => {
    const spans: Span[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      spend(WORK_PER_CANDIDATE);
      const start = match.index;
      const end = pattern.lastIndex;
      if (check(match[0], { start, end, text, where })) spans.push({ start, end });
    }
    return spans;
  };
}

export function digitsOf(value: string): string {
  return value.replace(/\D/g, '');
}

/** The text just before a value, where a label such as `phone=` would stand. */
export function lead({ text, start }: Surroundings, length = 32): string {
  return text.slice(Math.max(0, start - length), start);
}

const RESERVED_DOMAIN = /\.(?:example|test|invalid|internal|local|lan|corp)$/i;
/** Endings that are both a top-level domain and a kind of file. */
const FILE_NAME = /^(?:v?\d[\w.-]*\.(?:zip|mov|md|sh|py|rs|ai|ps|so|pl)|\d(?:\.\d+)?x\b.*)$/i;
const FILE_ENDING = /\.(?:png|gif|jpe?g|svg|webp|ico|html?|js|css|txt|json|php)$/i;
const NOT_A_PERSON = /^(?:git|no-?reply)$|^\d{8,}[.-]|^[\da-f-]{24,}$/i;
const LIST_ARCHIVE = /(?:archives?|lists?|message-id|msgid|lkml|thread|hyperkitty)\b/i;

function isMailDomain(domain: string): boolean {
  return !FILE_NAME.test(domain) && (RESERVED_DOMAIN.test(domain) || parseHost(domain).isIcann === true);
}

function isEmail(value: string, around: Surroundings): boolean {
  const [local = '', domain = ''] = value.split('@');
  const before = lead(around, 200);
  // A handle on a federated network, or the user of a URL or of a remote login.
  if (/[@$]$|:\/\/(?:[^\s/?#]*:)?$|\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id) [^\n;|&]*$/.test(before))
    return false;
  if (/^:[/~]/.test(around.text.slice(around.end, around.end + 2))) return false;
  if (NOT_A_PERSON.test(local) || (around.where === 'path' && LIST_ARCHIVE.test(before))) return false;
  return isMailDomain(domain.replace(FILE_ENDING, ''));
}

const PHONE_LABEL =
  /(?:phone|mobile|\btel|\bcell|msisdn|telefon|手机|电话|телефон)[a-z_ ]{0,10}["']?[=: ：]+["']?$/i;
const LABEL_ENDS = `=: ："'`;
const NORTH_AMERICAN = /^(?:1[ .-])?(?:\([2-9]\d\d\) ?[2-9]\d\d[ .-]|[2-9]\d\d([ .-])[2-9]\d\d\1)\d{4}$/;

function isPhone(value: string, around: Surroundings): boolean {
  if (LABEL_ENDS.includes(around.text[around.start - 1] ?? '/') && PHONE_LABEL.test(lead(around)))
    return true;
  if (value.startsWith('+')) {
    const digits = digitsOf(value);
    const isDate = /^\+(?:19|20)\d\d[ .-]/.test(value);
    return (
      !isDate &&
      !/^\+\d+\.\d{5}/.test(value) &&
      (digits[0] === '1' ? digits.length === 11 : digits[0] !== '0' && digits.length >= 10)
    );
  }
  if (!NORTH_AMERICAN.test(value)) return false;
  // As one link in a chain of numbers it belongs to a catalogue or article number.
  return !/\w[.-]$/.test(lead(around, 2)) && !/^[.-]\d/.test(around.text.slice(around.end, around.end + 2));
}

/** Visa, Mastercard, American Express, Discover, UnionPay, JCB and Diners, each at its own length. */
const CARD =
  /^(?:4\d{15}|5[1-5]\d{14}|2(?:22[1-9]|2[3-9]\d|[3-6]\d\d|7[01]\d|720)\d{12}|3[47]\d{13}|6(?:011|5\d\d|4[4-9]\d|2\d\d)\d{12}|35(?:2[89]|[3-8]\d)\d{12}|3(?:0[0-5]|[68]\d)\d{11})$/;
const ID_LABEL =
  /(?:id|\b(?:status|detail|post|photo|video|article|answer|event|group|story|item|news|product|listing|thread|question|comment|review|order|album|job|activity|permalink|version|timestamp)(?:_?(?:no|num|number))?)s?["']?[=:/_-]+$/i;

const CARD_LABEL = /card|\b(?:cc|pan|visa|amex)\b/i;

/** Whether a number in a path is part of a page's title or file name, and nothing near it says what it is. */
export function namesPage(around: Surroundings, label: RegExp): boolean {
  if (around.where !== 'path' || label.test(lead(around))) return false;
  const after = around.text.slice(around.end, around.end + 8);
  return (
    /[a-z]{2}[_-]$|\d{2}\/$/i.test(lead(around, 3)) ||
    /^(?:[_-][a-z]{2}|\.(?:s?html?|pdf|aspx?|php)\b)/i.test(after)
  );
}

function isCard(value: string, around: Surroundings): boolean {
  const digits = digitsOf(value);
  if (!CARD.test(digits) || !passesLuhn(digits)) return false;
  if (digits !== value) return true;
  // One in ten long numbers passes Luhn's check, so a bare one must not stand where ids do.
  return !ID_LABEL.test(lead(around)) && !/\d[._-]$/.test(lead(around, 2)) && !namesPage(around, CARD_LABEL);
}

const IBAN_LENGTHS = new Map(
  `AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24
   FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32
   LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 QA29 RO24 RS22 SA24
   SC31 SE24 SI19 SK24 SM27 TN24 TR26 UA29 VA22 VG24 XK20`
    .split(/\s+/)
    .map((entry) => [entry.slice(0, 2), Number(entry.slice(2))]),
);
const IBAN_START = /(?<![a-z\d])[a-z]{2}\d\d(?=[ +-]?[a-z\d]{4})/gi;

function findIbans(text: string): Span[] {
  const spans: Span[] = [];
  IBAN_START.lastIndex = 0;
  for (let match = IBAN_START.exec(text); match; match = IBAN_START.exec(text)) {
    const { 0: head, index: start } = match;
    const length = IBAN_LENGTHS.get(head.slice(0, 2).toUpperCase());
    if (!length) continue;
    spend(WORK_PER_CANDIDATE + length);
    let iban = head;
    let end = start + 4;
    while (iban.length < length) {
      if (iban.length % 4 === 0 && /[ +-]/.test(text[end] ?? '')) end++;
      if (!/[a-z\d]/i.test(text[end] ?? '')) break;
      iban += text[end++];
    }
    const isWhole = iban.length === length && !/[a-z\d]/i.test(text[end] ?? '');
    // `de`, `be`, `ad` and `ee` also start hashes, which have letters where these accounts have none.
    const isHash = /^[a-f]{2}\d\d\d*[a-f][\da-f]*$/.test(iban);
    const isInUuid =
      /[\da-f]{4}-$/i.test(text.slice(Math.max(0, start - 5), start)) && text[start + 4] === '-';
    if (isWhole && !isHash && !isInUuid && mod97(iban.slice(4) + head) === 1) spans.push({ start, end });
  }
  return spans;
}

const findEmails = detectorOf(
  /(?<![\w.+-])[\w][\w.+-]{0,63}@(?:[a-z\d][a-z\d-]{0,62}\.){1,6}[a-z]{2,24}(?![a-z\d])/gi,
  isEmail,
);

const CARD_FORM =
  /(?<![a-z\d])(?:\d{14,16}|\d{4}([ .+_-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![a-z\d])/gi;
const findCardForms = detectorOf(CARD_FORM, () => true);

/** In a list of cards most numbers pass the checks. In any other table a few do, by chance. */
const findCards: TextDetector = (text, options, where) => {
  const forms = findCardForms(text, options, where);
  const cards = forms.filter((span) => isCard(text.slice(span.start, span.end), { ...span, text, where }));
  const isTable = cards.length > 0 && cards.length * 2 <= forms.length && !CARD_LABEL.test(text);
  return isTable ? cards.filter((span) => !isAmongNumbers(text, span)) : cards;
};

export const PERSONAL_DETECTORS: Readonly<Record<string, TextDetector>> = {
  email: findEmails,
  phone: detectorOf(/(?<![\w+])\+?\(?\d(?:[ .()-]{0,2}\d){8,14}(?![a-z\d])/gi, isPhone),
  'payment-card': findCards,
  iban: findIbans,
};
