import { FakeExtension } from './fake-extension';
import { FakeGate } from './fake-gate';

export const calling = (tool, args) => ({ tool, args, app: 'deerflow', thread: 't1' });
export const running = (command) => calling('bash', { command });
export const found = (...urls) => ({ type: 'sources', from: 'search', urls });

export async function pairedChat(settings = {}) {
  const sluice = await FakeExtension.install({ profile: 'deerflow' });
  const page = sluice.open();
  await page.report({ type: 'open', thread: 't1' }, { type: 'followed' });
  const gate = new FakeGate(settings).pair(sluice);
  /** Resolves once the call is decided or waits. Its `result` is filled in when it is decided. */
  const ask = async (...args) => {
    const call = {};
    void gate.check(...args).then((result) => Object.assign(call, { result }));
    await sluice.settle(100);
    return call;
  };
  const answer = (answer) => sluice.press('answer', { ids: [sluice.items[0].id], answer });
  const verdictOf = async (call) => (await ask(call)).result?.verdict ?? 'ask';
  return { sluice, page, gate, ask, answer, verdictOf };
}
