import { createHash } from 'node:crypto';

const hash = (seed, algorithm = 'sha256') => createHash(algorithm).update(String(seed)).digest();
const number = (seed, below) => hash(seed).readUInt32BE() % below;
const WORDS = 'alder birch cedar delta ember fjord grove heath inlet jetty knoll ledge'.split(' ');
const word = (seed) => WORDS[number(seed, WORDS.length)];
const time = (at) => new Date(1.7e12 + at * 7919).toISOString();
const uuid = (seed) =>
  hash(seed)
    .toString('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

const lines = (line) => (size) => {
  let text = '';
  for (let at = 0; text.length < size; at++) text += `${line(at)}\n`;
  return text;
};

/** Files that agents write and commit, made up to any size. None holds a secret. */
export const ORDINARY = {
  'npm lock': lines((at) => {
    const name = `${word(at)}-${word(-at)}${at}`;
    return `    "node_modules/${name}": {
      "version": "1.${at % 30}.2",
      "resolved": "https://registry.example/${name}/-/${name}-1.${at % 30}.2.tgz",
      "integrity": "sha512-${hash(at, 'sha512').toString('base64')}"
    },`;
  }),
  'Python lock': lines(
    (at) =>
      `    { url = "https://files.example/packages/${hash(at).toString('hex')}/${word(at)}-2.${at}-py3-none-any.whl", hash = "sha256:${hash(-at).toString('hex')}" },`,
  ),
  'go.sum': lines(
    (at) => `code.example/${word(at)}/${word(-at)} v0.${at}.0/go.mod h1:${hash(at).toString('base64')}`,
  ),
  CSV: lines((at) => [at, time(at), uuid(at), word(at), number(at, 90_000) / 100, number(-at, 900)].join()),
  'small numbers': lines((at) =>
    Array.from({ length: 16 }, (_, cell) => number(`${at} ${cell}`, 256)).join(),
  ),
  'a table of counts': lines((at) =>
    Array.from({ length: 8 }, (_, cell) => 1000 + number(`${at} ${cell}`, 9000)).join(' '),
  ),
  'access log': lines(
    (at) =>
      `10.0.${number(at, 256)}.${number(-at, 256)} - - [${time(at)}] "GET /find?q=${word(at)}%20${word(-at)}&id=${uuid(at)} HTTP/1.1" 200 ${number(at, 9000)}`,
  ),
  'JSON log': lines((at) =>
    JSON.stringify({ time: time(at), trace: hash(at, 'md5').toString('hex'), text: `"${word(at)}" done\n` }),
  ),
  Chinese: lines((at) => `第${at}节：运河的船闸在清晨开放，货船按顺序通过，水位每小时记录一次。`),
  picture: (size) =>
    `data:image/png;base64,${Buffer.concat([
      Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'),
      ...Array.from({ length: size / 43 }, (_, at) => hash(at)),
    ]).toString('base64')}`,
};
