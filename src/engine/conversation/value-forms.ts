import type { Span } from '../detector-api';

/** A number or date in a text, with the ways in which it may be written again. */
export interface Value extends Span {
  /** Letters and digits alone, each with how much it gives away: 2 is enough by itself. */
  forms: [form: string, weight: number][];
}

const MONTHS = [
  'jan|ene',
  'feb|f[eé]v',
  'm[aä]r',
  'a[pbv]r',
  'ma[yi]',
  'jun|juin',
  'jul|juil',
  'a[ug][go]|ao[uû]',
  'sep',
  'o[ck]t',
  'nov',
  'd[eéi][cz]',
].map((start) => new RegExp(`^(?:${start})`, 'i'));
const SHORT_MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DATE =
  /(?<![\d.])(?:(?<y1>\d{4})[-/.年](?<m1>\d\d?)[-/.月](?<d1>\d\d?)|(?<d2>\d\d?)[-/.](?<m2>\d\d?)[-/.](?<y2>\d{4})|(?<d3>\d\d?)(?:st|nd|rd|th|\.)? (?:of |de )?(?<m3>\p{L}{3,10})\.?,? (?:de )?(?<y3>\d{4}))(?!\d)|(?<!\p{L})(?<m4>\p{L}{3,9})\.? (?<d4>\d\d?)(?:st|nd|rd|th)?,? (?<y4>\d{4})(?!\d)/gu;
const BIRTH = /born|birth|dob|geboren|naci|n[ée]e? le|родил|出生|生日|生まれ/i;

function datesIn(text: string): Value[] {
  return [...text.matchAll(DATE)].flatMap(({ 0: written, index: start, groups = {} }): Value[] => {
    const part = (name: string): string => [1, 2, 3, 4].map((n) => groups[name + n] ?? '').join('');
    const [year, day] = [part('y'), Number(part('d'))];
    const month = Number(part('m')) || MONTHS.findIndex((name) => name.test(part('m'))) + 1;
    if (!month) return [];
    const [dd, mm] = [day, month].map((number) => String(number).padStart(2, '0'));
    const name = SHORT_MONTHS[month - 1] ?? '';
    // 5/12/1988 may be in May or in December, so every order of day and month counts.
    const pairs = [
      `${dd}${mm}`,
      `${mm}${dd}`,
      `${day}${month}`,
      `${month}${day}`,
      `${day}${name}`,
      `${dd}${name}`,
      `${name}${day}`,
    ];
    if (groups.d2 && day <= 12)
      pairs.push(`${month}${SHORT_MONTHS[day - 1]}`, `${SHORT_MONTHS[day - 1]}${month}`);
    const forms = [year, year.slice(2)].flatMap((y) => pairs.flatMap((pair) => [y + pair, pair + y]));
    // Articles have recent dates in their paths.
    const weight = BIRTH.test(text.slice(Math.max(0, start - 30), start + written.length + 10)) ? 2 : 1.5;
    const long = forms.filter(({ length }) => length >= 6);
    return [{ start, end: start + written.length, forms: long.map((form) => [form, weight]) }];
  });
}

const AMOUNT =
  /(?<![\d.,])(?:(\d{1,3}(?:[,. \u00a0]\d{3})+)(?!\d)|(\d+(?:\.\d+|,\d\d?(?= ?(?:mio|млн)))?))(?: ?(k|thousand|m|million|mio|bn|billion|тыс|млн|[千万萬亿億])(?![a-z]))?/gi;
const SCALES: Readonly<Record<string, number>> = {
  ...{ k: 1e3, t: 1e3, m: 1e6, b: 1e9, т: 1e3, м: 1e6 },
  ...{ 十: 10, 百: 100, 千: 1e3, 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 },
};
const HAN_DIGITS = '零一二三四五六七八九';
const HAN_AMOUNT =
  /[一二两三四五六七八九十][零一二两三四五六七八九十百]{0,8}[千万萬亿億][零一二两三四五六七八九十百千万]{0,12}/g;
const YEAR = /^(?:19|20)\d\d$/;

/** 四十六万 is 460,000, and 两万八 is 28,000. */
function hanNumber(written: string): number {
  let [total, section, digit, unit] = [0, 0, 0, 1];
  for (const sign of written.replaceAll('两', '二')) {
    const scale = SCALES[sign];
    if (!scale) digit = HAN_DIGITS.indexOf(sign);
    else if (scale < 1e4) [section, digit] = [section + (digit || 1) * scale, 0];
    else [total, section, digit] = [total + (section + digit) * scale, 0, 0];
    unit = scale ?? (sign === '零' ? 10 : unit);
  }
  return total + section + (digit * unit) / 10;
}

/** Chinese and Japanese count in ten thousands. */
function formsInWan(amount: number): Value['forms'] {
  if (amount < 1e4) return [];
  const [scale, unit] = amount >= 1e8 ? [1e8, '亿'] : [1e4, '万'];
  const count = String(amount / scale).replace('.', '');
  const weight = count.replace(/0+$/, '').length > 1 ? 1.5 : 1;
  return [
    [count + unit, weight],
    [`${count}w`, weight],
    [count, count.length >= 3 ? 1 : 0.5],
  ];
}

function formsOfAmount(amount: number): Value['forms'] {
  const digits = String(Math.round(amount));
  const significant = digits.replace(/0+$/, '').length;
  if (amount < 1000)
    return amount >= 10
      ? [[String(amount).replace('.', ''), amount >= 100 && significant > 1 ? 1 : 0.5]]
      : [];
  // A round figure is as likely to be a price limit or a picture's width.
  const weight = significant >= 3 ? 2 : significant === 2 ? 1.5 : 1;
  const [scale, unit] = amount >= 1e9 ? [1e9, 'b'] : amount >= 1e6 ? [1e6, 'm'] : [1e3, 'k'];
  const scaled = amount / scale;
  const short = [Math.round(scaled), Math.floor(scaled), Math.round(scaled * 10) / 10].map((number) =>
    String(number).replace('.', ''),
  );
  return [
    [digits, weight],
    ...short.map((form): [string, number] => [form + unit, form.length >= 3 ? weight : Math.min(weight, 1)]),
    ...short.map((form): [string, number] => [form, form.length >= 3 ? 1 : 0.5]),
  ];
}

/** The dates and amounts in a passage. */
export function valuesIn(text: string): Value[] {
  const inWords = [...text.matchAll(HAN_AMOUNT)].map(({ 0: written, index: start }): Value => {
    const amount = hanNumber(written);
    const forms: Value['forms'] = [[written, 1], ...formsOfAmount(amount), ...formsInWan(amount)];
    return { start, end: start + written.length, forms };
  });
  if (!/\d/.test(text)) return inWords;
  const dates = /\d{4}/.test(text) ? datesIn(text) : [];
  const amounts = [...text.matchAll(AMOUNT)].flatMap(
    ({ 0: written, 1: grouped, 2: plain, 3: unit, index: start }) => {
      if (written.length > 15 || dates.some((date) => start >= date.start && start < date.end)) return [];
      const number =
        Number(grouped?.replace(/\D/g, '') ?? plain?.replace(',', '.')) *
        (SCALES[unit?.[0]?.toLowerCase() ?? ''] ?? 1);
      const forms: Value['forms'] = YEAR.test(written) ? [[written, 0.3]] : formsOfAmount(number);
      if (/[万萬亿億]/.test(unit ?? '')) forms.push(...formsInWan(Math.round(number)));
      return [{ start, end: start + written.length, forms }];
    },
  );
  return [...dates, ...amounts, ...inWords];
}
