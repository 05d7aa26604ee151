import type { Surroundings, TextDetector } from '../detector-api';
import { mod97, passesLuhn, passesVerhoeff, weightedSum } from './checksums';
import { detectorOf, digitsOf, lead, namesPage } from './personal-data';

/** A bare run of digits is an id only if its name stands before it. A country's own grouping is enough. */
function isNamed(name: RegExp, around: Surroundings): boolean {
  return name.test(lead(around));
}

/** Matches `body` where it is not part of a longer number, word or hyphenated code. */
function alone(body: string): RegExp {
  return new RegExp(`(?<![A-Za-z\\d]|\\d[.-])(?:${body})(?![A-Za-z\\d]|[.-]\\d)`, 'g');
}

const BIRTHDAY = '(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])';

function isUsSsn(value: string, around: Surroundings): boolean {
  const issued = /^(?!000|666|9)\d{3}(?!00)\d\d(?!0000)/.test(digitsOf(value));
  const label = /\bssn|_ssn|social.?security/i;
  // Catalogues and case files number their entries in this form too.
  const isEntry =
    namesPage(around, label) ||
    /\b(?:sku|part|item|case|docket|model|isbn|article)\w{0,7}[=/]$/i.test(lead(around));
  return issued && ((value.includes('-') && !isEntry) || isNamed(label, around));
}

function isChineseId(value: string): boolean {
  const sum = weightedSum(value.slice(0, 17), (at) => 2 ** (17 - at) % 11);
  return '10X98765432'[sum % 11] === value[17]?.toUpperCase();
}

function isSpanishId(value: string): boolean {
  const number = Number(digitsOf(value.replace(/^[XYZ]/, (letter) => String('XYZ'.indexOf(letter)))));
  return 'TRWAGMYFPDXBNJZSQVHLCKE'[number % 23] === value.at(-1);
}

function isBrazilianId(value: string, around: Surroundings): boolean {
  const digits = digitsOf(value);
  const checks = [9, 10].every(
    (length) =>
      ((weightedSum(digits.slice(0, length), (at) => length + 1 - at) * 10) % 11) % 10 ===
      Number(digits[length]),
  );
  return checks && (digits !== value || isNamed(/cpf/i, around));
}

function isAadhaar(value: string, around: Surroundings): boolean {
  const inCardNumber =
    /\d $/.test(lead(around, 2)) || /^ \d/.test(around.text.slice(around.end, around.end + 2));
  return (
    passesVerhoeff(digitsOf(value)) && ((value.includes(' ') && !inCardNumber) || isNamed(/aadha/i, around))
  );
}

function isFrenchId(value: string, around: Surroundings): boolean {
  const digits = digitsOf(value);
  const checks = 97 - mod97(digits.slice(0, 13)) === Number(digits.slice(13));
  return checks && (digits !== value || isNamed(/\bnir|insee|s[ée]cu|\bssn/i, around));
}

export const NATIONAL_ID_DETECTORS: Readonly<Record<string, TextDetector>> = {
  'us-ssn': detectorOf(alone('\\d{3}([ -]?)\\d\\d\\1\\d{4}'), isUsSsn),
  'uk-nino': detectorOf(
    alone('[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]( ?)\\d\\d\\1\\d\\d\\1\\d\\d\\1[A-D]'),
    (value) => !/^(?:BG|GB|NK|KN|TN|NT|ZZ)/.test(value),
  ),
  'canada-sin': detectorOf(
    alone('\\d{3}([ -]?)\\d{3}\\1\\d{3}'),
    (value, around) => passesLuhn(digitsOf(value)) && isNamed(/\bsin\b|social.?insurance/i, around),
  ),
  'china-id': detectorOf(alone(`[1-8]\\d{5}(?:19|20)\\d\\d${BIRTHDAY}\\d{3}[\\dXx]`), isChineseId),
  'korea-rrn': detectorOf(alone(`\\d\\d${BIRTHDAY}-[1-4]\\d{6}`), (value) => {
    const digits = digitsOf(value);
    return (11 - (weightedSum(digits.slice(0, 12), (at) => 2 + (at % 8)) % 11)) % 10 === Number(digits[12]);
  }),
  'spain-dni': detectorOf(alone('(?:\\d{8}|[XYZ]\\d{7})-?[A-Z]'), isSpanishId),
  'brazil-cpf': detectorOf(alone('\\d{3}\\.\\d{3}\\.\\d{3}-\\d\\d|\\d{11}'), isBrazilianId),
  'india-aadhaar': detectorOf(alone('[2-9]\\d{3}([ -]?)\\d{4}\\1\\d{4}'), isAadhaar),
  'france-nir': detectorOf(alone('[12]( ?)\\d\\d\\1\\d\\d\\1\\d\\d\\1\\d{3}\\1\\d{3} ?\\d\\d'), isFrenchId),
};
