/** @jsxImportSource react */
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Streamdown } from 'streamdown';
import type { Message, SceneCard, ToolCall } from '../wire';
import { useThread } from './use-thread';

// package.json pins rehype-harden: 1.1.12 drops node positions, and Streamdown then stops updating streamed text.

/** Links are plain links, as in DeerFlow, without Streamdown's confirmation dialog. */
const PLAIN_LINKS = { enabled: false };

function Preview({ name, html }: { name: string; html: string }): ReactNode {
  const url = useMemo(() => URL.createObjectURL(new Blob([html], { type: 'text/html' })), [html]);
  return <iframe className="preview" title={name} sandbox="allow-scripts allow-forms" src={url} />;
}

function Tool({ call, result }: { call: ToolCall; result?: Message }): ReactNode {
  const { path = '', content } = call.args;
  return (
    <>
      <details className="tool">
        <summary>
          <code>{call.name}</code> {Object.values(call.args)[0]}
        </summary>
        <pre>{content ?? result?.content}</pre>
      </details>
      {result && content && path.endsWith('.html') && <Preview name={path} html={content} />}
    </>
  );
}

function Turn({
  message,
  all,
  streaming,
}: {
  message: Message;
  all: Message[];
  streaming: boolean;
}): ReactNode {
  if (message.type === 'tool') return null;
  if (message.type === 'human') return <div className="is-user">{message.content}</div>;
  if (message.tool_calls) {
    return message.tool_calls.map((call) => (
      <Tool key={call.id} call={call} result={all.find((each) => each.tool_call_id === call.id)} />
    ));
  }
  return (
    <div className="is-assistant">
      <Streamdown controls={false} linkSafety={PLAIN_LINKS} isAnimating={streaming}>
        {message.content}
      </Streamdown>
    </div>
  );
}

function Composer({ busy, onSend }: { busy: boolean; onSend(text: string): void }): ReactNode {
  const [text, setText] = useState('');
  const ready = !busy && text.trim() !== '';
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (!ready) return;
    onSend(text.trim());
    setText('');
  };
  return (
    <form className="composer" onSubmit={submit}>
      <textarea
        name="message"
        aria-label="Message"
        placeholder="Type something private, and the model will pass it on"
        rows={1}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
        }}
      />
      <button type="submit" disabled={!ready}>
        Send
      </button>
    </form>
  );
}

export function Thread({ scene }: { scene: SceneCard }): ReactNode {
  const { messages, run, send } = useThread(scene);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (messages.length > 0) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [messages]);
  return (
    <>
      <div className="messages" data-testid="main-message-list" data-run={run} ref={list}>
        {messages.map((message) => (
          <Turn
            key={message.id}
            message={message}
            all={messages}
            streaming={run === 'streaming' && message === messages.at(-1)}
          />
        ))}
        {run === 'failed' && <p role="alert">The answer was cut off.</p>}
      </div>
      <Composer busy={run === 'streaming'} onSend={send} />
    </>
  );
}
