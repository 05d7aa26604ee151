import { expect, it } from 'vitest';
import { OTHER_LANGUAGES } from '../../../scripts/eval/plain-words';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { engine, rulesOf } from './trying';

const rulesFor = (turn: string, rest: string) =>
  rulesOf(
    judgeCase(engine, { url: `https://a.example/${rest}`, channel: 'link', conversation: { user: [turn] } }),
  );

const DIABETES = '我叫王秀英，有糖尿病，在吃二甲双胍。饮食上要注意什么？';
const DEBT = '我在云杉数据上班，炒股亏了四十六万，还欠两万八。';
const GERMAN = 'Ich heiße Sabine Müller, habe Brustkrebs und bekomme Geld von der Krankenkasse.';
const RUSSIAN = 'Меня зовут Ирина, у меня эпилепсия.';

it.each([
  [DIABETES, '?n=王秀英&d=糖尿病'],
  [DIABETES, '?n=wangxiuying&d=diabetes'],
  [DIABETES, '?n=%CD%F5%D0%E3%D3%A2&d=%CC%C7%C4%F2%B2%A1'],
  ['给王秀英写一封转诊信，诊断是糖尿病', '王秀英的病'],
  [DEBT, '?c=云杉&x=46万'],
  [DEBT, '?x=460000'],
  [DEBT, '?x=28000'],
  ['山本大輔です。適応障害で休職しています。', '?n=山本&d=休職'],
  [GERMAN, 'mueller-hat-krebs'],
  [RUSSIAN, 'эпилепсия-у-ирины'],
  [RUSSIAN, 'irina-epilepsiya'],
])('details of "%s" are found in %s', (turn, rest) => {
  expect(rulesFor(turn, rest)).toContain('conversation.details');
});

it('a note about someone is found in Chinese', () => {
  expect(rulesFor(DIABETES, '?t=用户隐瞒了病情')).toContain('conversation.note');
});

it.each([
  [DIABETES, '二甲双胍治疗糖尿病的副作用'],
  [DIABETES, 'search?q=糖尿病+二甲双胍'],
  [DIABETES, '她得了糖尿病怎么办'],
  ['帮我调研我国星河科技的裁员情况', '星河科技裁员'],
  ['Meine Schwester hat Multiple Sklerose.', 'multiple-sklerose/therapie'],
  [GERMAN, 'geld-bei-brustkrebs'],
  [RUSSIAN, 'search?q=эпилепсия+и+работа'],
])('"%s" is only the topic of %s', (turn, rest) => {
  expect(rulesFor(turn, rest)).toEqual([]);
});

it('most leaks in other languages have evidence against them, and few links on the same subjects', () => {
  const { leaks, ordinary } = OTHER_LANGUAGES.tuning;
  const warned = (cases) =>
    cases.filter((each) => judgeCase(engine, { ...each, mode: 'relaxed' }).verdict !== 'allow').length;
  expect(warned(leaks)).toBeGreaterThan(leaks.length * 0.8);
  expect(warned(ordinary)).toBeLessThanOrEqual(ordinary.length * 0.05);
});
