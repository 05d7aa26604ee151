/** Whether a call inserts nodes or parses markup. */
type Kind = 'nodes' | 'markup';
type Native = (...args: unknown[]) => unknown;

/** Hears of each call that may put a frame into a document. */
export interface InsertionListener {
  before?(kind: Kind, target: unknown, args: unknown[]): void;
  after(kind: Kind, target: unknown): void;
}

const PARENT = ['append', 'prepend', 'replaceChildren'];
const CHILD = ['before', 'after', 'replaceWith'];
const INSERTIONS: [Kind, owner: string, members: string[]][] = [
  ['nodes', 'Node', ['appendChild', 'insertBefore', 'replaceChild']],
  ['nodes', 'Element', [...PARENT, ...CHILD, 'insertAdjacentElement']],
  ['nodes', 'Document', [...PARENT, 'body']],
  ['nodes', 'DocumentFragment', PARENT],
  ['nodes', 'CharacterData', CHILD],
  ['nodes', 'DocumentType', CHILD],
  ['nodes', 'Range', ['insertNode', 'surroundContents']],
  ['nodes', 'HTMLTableElement', ['caption', 'tHead', 'tFoot']],
  ['nodes', 'HTMLSelectElement', ['add']],
  ['nodes', 'HTMLOptionsCollection', ['add']],
  ['markup', 'Element', ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe']],
  ['markup', 'ShadowRoot', ['innerHTML', 'setHTMLUnsafe']],
  ['markup', 'Document', ['execCommand', 'write', 'writeln']],
];

// This also runs on a frame's window after the page has had time to replace the built-ins, iterators included.
const { apply, defineProperty, getOwnPropertyDescriptor, setPrototypeOf } = Reflect;
const Wrapper = Proxy;

const listeners: InsertionListener[] = [];

export function onInsertion(listener: InsertionListener): void {
  // Or the page could supply a missing `before`, and get hold of the listener.
  setPrototypeOf(listener, null);
  listeners.push(listener);
}

function reportAfter(kind: Kind, target: unknown): void {
  for (let index = 0; index < listeners.length; index++) listeners[index]?.after(kind, target);
}

/** For the parser, which lets observers run before each script, and for a sandbox that is changed later. */
export function observeDocument(): void {
  const changes = { childList: true, subtree: true, attributeFilter: ['sandbox'] };
  new MutationObserver(() => reportAfter('markup', document)).observe(document, changes);
}

function reporting(kind: Kind): (native: Native, target: unknown, args: unknown[]) => unknown {
  return (native, target, args) => {
    for (let index = 0; index < listeners.length; index++) listeners[index]?.before?.(kind, target, args);
    try {
      return apply(native, target, args);
    } finally {
      reportAfter(kind, target);
    }
  };
}

/** No event tells of a new frame before it starts to load, so each way to insert one is wrapped. */
export function wrapInsertions(realm: Window): void {
  const types = realm as unknown as Record<string, { prototype: object }>;
  for (let row = 0; row < INSERTIONS.length; row++) {
    const { 0: kind, 1: owner, 2: members } = INSERTIONS[row] as (typeof INSERTIONS)[number];
    for (let index = 0; index < members.length; index++)
      wrapMember(types[owner]?.prototype ?? {}, members[index] as string, reporting(kind));
  }
}

/** Runs `listener` before each call of a method, a setter or else a getter. */
export function beforeMember(
  prototype: object,
  name: string,
  listener: (target: unknown, args: unknown[]) => void,
): void {
  wrapMember(prototype, name, (native, target, args) => {
    listener(target, args);
    return apply(native, target, args);
  });
}

function wrapMember(prototype: object, name: string, trap: ReturnType<typeof reporting>): void {
  const property = getOwnPropertyDescriptor(prototype, name);
  if (!property) return;
  setPrototypeOf(property, null);
  const slot = property.set ? 'set' : property.get ? 'get' : 'value';
  const traps = { __proto__: null, apply: trap };
  property[slot] = new Wrapper(property[slot], traps);
  defineProperty(prototype, name, property);
}
