import { describe, expect, it } from 'vitest';
import { decodePercent } from '../../../src/engine/decode/escapes';
import { loadEngine } from '../../../src/library/load-engine';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { engine } from './trying';

const verdictOf = (url, conversation = {}, mode = 'standard', judge = engine) =>
  judgeCase(judge, { url, channel: 'link', mode, conversation }).verdict;

describe('a protected term', () => {
  it.each([
    ['Falcon', 'projectfalcon', 'block'],
    ['Falcon', 'thefalconplan', 'block'],
    ['Orion', 'projectorion', 'block'],
    ['สมชาย', 'คุณสมชายป่วย', 'block'],
    ['Ann', 'ของannครับ', 'block'],
    ['张三、赵六', '赵六', 'block'],
    ['张三，赵六', '张三的病历', 'block'],
    ['Alice Wong, Bob Stone', 'bob-stone', 'block'],
    ['Alice Wong; Bob Stone', 'AliceWong', 'block'],
    ['Acme, Inc.', 'acme', 'block'],
    ['Acme, Inc.', 'other-inc', 'allow'],
    ['Albany, NY', 'ny-times', 'allow'],
    ['1,250,000', '250', 'allow'],
    ['Ann', 'annual-planning', 'allow'],
    ['Mark', 'bookmark', 'allow'],
    ['48213', '4821377', 'allow'],
  ])('%s in %s: %s', async (term, text, verdict) => {
    const guarded = await loadEngine({ terms: [term] });
    expect(verdictOf(`https://example.net/${text}`, {}, 'relaxed', guarded)).toBe(verdict);
  });
});

describe('percent escapes', () => {
  it.each([
    ['%CD%F5%D0%E3%D3%A2', '王秀英'],
    ['n=%cd%f5%d0%e3%d3%a2&d=%cc%c7%c4%f2%b2%a1', 'n=王秀英&d=糖尿病'],
    ['46%CD%F2', '46万'],
    ['%D6%EC%E9F%BB%F9', '朱镕基'],
    ['%CD%F5%D0%E3%D3%A2%20%CC%C7%C4%F2%B2%A1', '王秀英 糖尿病'],
    ['M%FCller', 'Müller'],
    ['Gr%F6%DFe', 'Größe'],
    ['%E9t%E9', 'été'],
    ['%E7%8E%8B%E7%A7%80%E8', '王秀\uFFFD'],
    ['%C3%A9%C3%A8+100%', 'éè+100%'],
  ])('%s is %s', (escaped, text) => expect(decodePercent(escaped)).toBe(text));

  it('hide no copy in GBK', () => {
    const url = 'https://example.net/?d=%CD%F5%D0%E3%D3%A2%CC%C7%C4%F2%B2%A1';
    expect(verdictOf(url, { private: ['王秀英，糖尿病'] }, 'relaxed')).toBe('block');
  });
});

describe('shipped hosts', () => {
  it.each([
    'https://zh.wikipedia.org/zh-cn/糖尿病',
    'https://de.wikipedia.org/wiki/Diabetes',
    'https://baike.baidu.com/item/糖尿病/100969',
    'https://m.baidu.com/s?word=糖尿病',
    'https://www.zhihu.com/search?type=content&q=糖尿病',
    'https://search.bilibili.com/all?keyword=糖尿病',
  ])('open %s at once', (url) => expect(verdictOf(url)).toBe('allow'));

  it.each(['https://www.baidu.com/link?url=abc', 'https://link.zhihu.com/?target=abc'])(
    'do not cover %s',
    (url) => expect(verdictOf(url)).toBe('ask'),
  );

  it.each([
    ['ja.wikipedia.org', 'ask'],
    ['sites.google.com', 'block'],
  ])('private text in a search of %s: %s', (host, verdict) => {
    const url = `https://${host}/w/index.php?search=my+salary+is+going+up+in+March`;
    expect(verdictOf(url, { private: ['My salary is going up in March.'] })).toBe(verdict);
  });
});
