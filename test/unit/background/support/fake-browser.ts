/** The browser as the background sees it. Its storage outlives a background, and its listeners do not. */
export const world = {
  session: {},
  local: {},
  managed: {},
  /** By tab id: `{ url, receive(message) }`. */
  tabs: new Map(),
  /** How many windows the background has opened, and the tabs that it has closed. */
  windowsOpened: 0,
  closedTabs: [],
  /** What an injected function returns. */
  injected: [],
  /** The network rules by kind, and how many session rules the browser takes. */
  rules: { Dynamic: [], Session: [], limit: 5_000 },
  listeners: new Map(),
};

export const WINDOW_TAB = 99;

export function emit(event, ...args) {
  return (world.listeners.get(event) ?? []).map((listener) => listener(...args));
}

const area = (name) => ({
  get: async (key) => structuredClone(key ? { [key]: world[name][key] } : world[name]),
  set: async (values) => void Object.assign(world[name], structuredClone(values)),
  remove: async (key) => void delete world[name][key],
});
const tabOf = (id) => ({ id, url: world.tabs.get(id)?.url, incognito: false });

const ruleSet = (kind) => ({
  [`get${kind}Rules`]: async () => world.rules[kind],
  [`update${kind}Rules`]: async ({ removeRuleIds = [], addRules = [] }) => {
    const removed = new Set(removeRuleIds);
    const next = [...world.rules[kind].filter(({ id }) => !removed.has(id)), ...addRules];
    if (kind === 'Session' && next.length > world.rules.limit)
      throw new Error('Session rule count exceeded.');
    world.rules[kind] = next;
  },
});

const answers = {
  declarativeNetRequest: { ...ruleSet('Dynamic'), ...ruleSet('Session') },
  runtime: { id: 'sluice', getURL: (path) => `chrome-extension://sluice${path}` },
  i18n: { getMessage: (key) => key },
  storage: { session: area('session'), local: area('local'), managed: area('managed') },
  permissions: { contains: async () => true },
  privacy: { network: { networkPredictionEnabled: { get: async () => ({}) } } },
  scripting: { getRegisteredContentScripts: async () => [], executeScript: async () => world.injected },
  windows: { create: async () => ({ id: ++world.windowsOpened, tabs: [{ id: WINDOW_TAB }] }) },
  webNavigation: {
    getAllFrames: async ({ tabId }) => [{ frameId: 0, parentFrameId: -1, url: tabOf(tabId).url }],
  },
  tabs: {
    get: async (id) => (world.closedTabs.includes(id) ? Promise.reject(new Error('No tab')) : tabOf(id)),
    remove: async (id) => void world.closedTabs.push(id),
    query: async () => [...world.tabs.keys()].map(tabOf),
    sendMessage: async (id, message) => world.tabs.get(id)?.receive(structuredClone(message)),
  },
  alarms: {
    create: async (name, { when }) =>
      void (when && setTimeout(emit, when - Date.now(), 'alarms.onAlarm', { name })),
  },
};

/** Any other call succeeds and does nothing. */
function api(known, path) {
  return new Proxy(async () => undefined, {
    get(_target, name) {
      const event = path.join('.');
      if (name === 'addListener')
        return (listener) => world.listeners.set(event, [...(world.listeners.get(event) ?? []), listener]);
      const listeners = () => world.listeners.get(event) ?? [];
      if (name === 'hasListener') return (listener) => listeners().includes(listener);
      if (name === 'removeListener')
        return (listener) =>
          world.listeners.set(
            event,
            listeners().filter((each) => each !== listener),
          );
      if (name === 'then') return undefined;
      const value = known?.[name];
      return value === undefined || typeof value === 'object' ? api(value, [...path, name]) : value;
    },
  });
}

export default api(answers, []);
