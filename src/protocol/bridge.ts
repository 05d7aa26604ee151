const MEET = 'sluice-meet';

export type World = 'page' | 'content';

export interface Bridge<Out> {
  /** False when nobody listens, as after the extension was updated or removed. */
  send(message: Out): boolean;
}

/**
 * Joins the two worlds of one frame. They meet at document_start, before any script of the page, and from then
 * on talk through events on a detached node that the page cannot reach. The built-ins are captured for the
 * same reason. `receive` returns false to say that it can no longer act.
 */
export function openBridge<In, Out>(world: World, receive: (message: In) => boolean): Bridge<Out> {
  const peer: World = world === 'page' ? 'content' : 'page';
  const { apply } = Reflect;
  const { parse, stringify } = JSON;
  const { dispatchEvent } = EventTarget.prototype;
  const Custom = CustomEvent;
  const readDetail = Object.getOwnPropertyDescriptor(Custom.prototype, 'detail')?.get as () => string;
  const inbox = document.createTextNode('');
  let outbox: EventTarget | undefined;

  inbox.addEventListener('message', (event) => {
    if (receive(parse(apply(readDetail, event, [])))) event.preventDefault();
  });
  const introduce = (): boolean =>
    window.dispatchEvent(new FocusEvent(`${MEET}-${world}`, { relatedTarget: inbox }));
  window.addEventListener(
    `${MEET}-${peer}`,
    (event) => {
      outbox = (event as FocusEvent).relatedTarget ?? undefined;
      introduce();
    },
    { once: true },
  );
  introduce();

  return {
    send: (message) =>
      outbox !== undefined &&
      !apply(dispatchEvent, outbox, [
        new Custom('message', { detail: stringify(message), cancelable: true }),
      ]),
  };
}
