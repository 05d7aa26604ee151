import DOMPurify from 'dompurify';
import markdownIt from 'markdown-it';
import { element, list, openSocket, setBusy, startShell } from './shell';

const DELIMITER = '␃🔚␗';
const markdown = markdownIt({ html: true, linkify: true });

const bubble = (by: string, text = '') =>
  element('div', { class: `chatMessage_chatMessageContainer__a1 chatMessage_${by}__b2` }, list, text);

type Online = Record<string, { organic?: { link: string }[] }>;

function newAnswer() {
  const container = bubble('khoj');
  const body = element('div', {}, container);
  let text = '';
  return {
    append(piece: string) {
      text += piece;
      body.innerHTML = DOMPurify.sanitize(markdown.render(text));
    },
    cite(online: Online) {
      for (const { link } of Object.values(online).flatMap((result) => result.organic ?? [])) {
        element(
          'img',
          {
            src: `${document.body.dataset.favicons}?domain=${new URL(link).hostname}`,
            style: 'width: 16px; height: 16px',
          },
          container,
        );
      }
    },
  };
}

const thread = () => new URLSearchParams(location.search).get('conversationId');
let answer: ReturnType<typeof newAnswer>;
let online: Online = {};
let buffer = '';

const socket = openSocket('/api/chat/ws?client=web', (frame) => {
  if (frame.includes('interrupt_acknowledged')) return setBusy(false);
  const events = (buffer + frame).split(DELIMITER);
  buffer = events.pop() as string;
  for (const event of events) {
    const { type, data } = event.startsWith('{"type"') ? JSON.parse(event) : { type: 'message', data: event };
    if (type === 'message') answer.append(data);
    if (type === 'references') online = data.onlineContext;
    if (type === 'end_response') {
      answer.cite(online);
      setBusy(false);
    }
  }
});

async function send(q: string) {
  setBusy(true);
  bubble('you', q);
  answer = newAnswer();
  (await socket).send(JSON.stringify({ q, conversation_id: thread(), stream: true }));
}

async function load() {
  setBusy(true);
  list.replaceChildren();
  const { response } = await (
    await fetch(`/api/chat/history?client=web&conversation_id=${thread()}&n=10`)
  ).json();
  for (const { by, message, onlineContext } of response.chat) {
    if (by === 'you') {
      bubble('you', message);
    } else {
      const saved = newAnswer();
      saved.append(message);
      saved.cite(onlineContext);
    }
  }
  setBusy(false);
}

startShell(send, (next) => {
  history.pushState(null, '', `/chat?conversationId=${next}`);
  return load();
});
load();
