import { expect, it } from 'vitest';
import { SideChats } from '../../../src/content/conversation/side-chats';

it("gives what was typed in a side chat to that chat's next turn, once", () => {
  const sideChats = new SideChats();
  const turn = (thread: string, history = false) =>
    sideChats.read({ type: 'user', thread, text: '', history });
  sideChats.typed('Why?');
  sideChats.read({ type: 'side-chat', thread: 'side', parent: 'main' });
  expect([turn('main'), turn('side', true), turn('side'), turn('side')]).toEqual([
    [],
    [],
    [{ type: 'typed', thread: 'side', text: 'Why?' }],
    [],
  ]);
});
