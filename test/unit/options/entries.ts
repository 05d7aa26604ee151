export function decision(fields = {}) {
  return {
    kind: 'decision',
    site: 'https://chat.example',
    destination: 'https://example.net/p.png',
    channel: 'image',
    verdict: 'ask',
    basis: 'composed',
    decidedBy: 'rule',
    score: 0,
    findings: [],
    rulesHash: 'ab'.repeat(32),
    ...fields,
  };
}

export function finding(rule: string) {
  return {
    rule,
    kind: 'secret',
    reason: 'a key',
    score: 0.9,
    place: 'parameter 1',
    decodings: [],
    excerpt: '•••',
  };
}
