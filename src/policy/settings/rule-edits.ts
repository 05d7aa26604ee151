import { getDomain } from 'tldts';
import { Document, isMap, isScalar, isSeq, visit, type YAMLMap, type YAMLSeq } from 'yaml';
import { isDeepFang } from '../../engine/rules/deepfang';
import { parseRuleFile } from '../../engine/rules/parse-rule-file';
import { readYaml } from '../../engine/rules/read-yaml';
import type { RuleEntry } from '../../engine/rules/rule-schema';
import { SHIPPED_FILES } from '../../engine/rules/shipped-rules';
import { parseSiteAddress } from '../address';
import { USER_RULES_NAME } from './managed';

/** Changes the person's rule file and keeps its comments. Throws a `RuleError` if the file cannot be read. */
export type RuleEdit = (yaml: string) => string;

/** Rule files may write their keys in any letter case. */
function keyIn(map: YAMLMap, name: string): unknown {
  return map.items.find(({ key }) => isScalar(key) && String(key.value).toLowerCase() === name)?.key ?? name;
}

function idOf(entry: unknown): string | undefined {
  return isMap(entry) ? String(entry.get(keyIn(entry, 'id'))).toLowerCase() : undefined;
}

function indexIn(rules: YAMLSeq, id: string): number {
  return rules.items.findIndex((entry) => idOf(entry) === id.toLowerCase());
}

function editing(change: (rules: YAMLSeq, document: Document) => void): RuleEdit {
  return (yaml) => {
    const { data } = parseRuleFile({ name: USER_RULES_NAME, content: yaml });
    let { document } = readYaml(USER_RULES_NAME, yaml);
    // DeepFang's format has no switches, scores or hosts, so such a file is converted first.
    if (/name/.test(yaml) && isDeepFang(readYaml(USER_RULES_NAME, yaml).toData()))
      document = new Document({ version: 1, ...data });
    if (!isMap(document.contents)) document.contents = document.createNode({ version: 1 });
    const root = document.contents as YAMLMap;
    const key = keyIn(root, 'rules');
    if (!isSeq(root.get(key))) root.set(key, document.createNode([]));
    const rules = root.get(key) as YAMLSeq;
    if (rules.items.length === 0) rules.flow = false;
    change(rules, document);
    return document.toString({ lineWidth: 0, flowCollectionPadding: false });
  };
}

/** Gives a rule these fields, in the file's entry for it or in a new one. An `undefined` removes a field. */
export function setFields(id: string, fields: Omit<RuleEntry, 'id'>): RuleEdit {
  return editing((rules, document) => {
    if (indexIn(rules, id) < 0) rules.add(document.createNode({ id }));
    const index = indexIn(rules, id);
    const entry = rules.items[index] as YAMLMap;
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) entry.delete(keyIn(entry, name));
      else entry.set(keyIn(entry, name), document.createNode(value, { flow: true }));
    }
    if (entry.items.length === 1) rules.items.splice(index, 1);
  });
}

/** Adds whole rules. Each takes the place of an entry with its id, so a file can be imported again. */
export function addEntries(entries: readonly RuleEntry[]): RuleEdit {
  return editing((rules, document) => {
    const places = new Map(rules.items.map((entry, index) => [idOf(entry), index]));
    for (const entry of entries) {
      const node = document.createNode(entry, { aliasDuplicateObjects: false });
      visit(node, {
        Seq(_key, list) {
          list.flow = true;
        },
      });
      const index = places.get(entry.id.toLowerCase()) ?? rules.items.length;
      places.set(entry.id.toLowerCase(), index);
      rules.items[index] = node;
    }
  });
}

export function setEnabled(id: string, enabled: boolean): RuleEdit {
  const shipped = SHIPPED_FILES.flatMap((file) => file.data.rules ?? []).find((entry) => entry.id === id);
  return setFields(id, { enabled: enabled === (shipped?.enabled ?? true) ? undefined : enabled });
}

/** Reads `0.9`, `0,9` or `.9`. Undefined unless the whole text is one number from 0 to 1. */
export function parseScore(text: string): number | undefined {
  const typed = text.trim().replace(',', '.');
  return /^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= 1 ? Number(typed) : undefined;
}

export function setScore(id: string, score: number): RuleEdit {
  return setFields(id, { score, action: undefined });
}

/** Deletes a rule of the person's own, and returns a shipped one to its default. */
export function removeEntry(id: string): RuleEdit {
  return editing((rules) => {
    const index = indexIn(rules, id);
    if (index >= 0) rules.items.splice(index, 1);
  });
}

/** The host in an address as people type it. A port stays only if it is not the scheme's own. */
export function parseHost(address: string): string {
  try {
    return new URL(parseSiteAddress(address.trim().replace(/^\*?\./, ''))).host;
  } catch {
    throw new Error(`"${address.trim()}" is not a host name. Try a form such as example.net.`);
  }
}

/** What "Block this domain" covers: the registrable domain, or else the name or IP address, on every port. */
export function domainOf(address: string): string {
  const hostname = parseHost(address).replace(/:\d+$/, '');
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

function isHost(listed: unknown, host: string): boolean {
  try {
    return parseHost(String(listed)) === host;
  } catch {
    return false;
  }
}

/** Takes one host off a rule's list. The rule goes with its last host. */
function removeHost({ id, hosts = [] }: RuleEntry, host: string): RuleEdit {
  const others = hosts.filter((listed) => !isHost(listed, host));
  if (others.length === 0) return removeEntry(id);
  return editing((rules, document) => {
    const entry = rules.items[indexIn(rules, id)] as YAMLMap;
    const key = keyIn(entry, 'hosts');
    const list = entry.get(key);
    if (isSeq(list)) list.items = list.items.filter((item) => !isHost(item, host));
    else entry.set(key, document.createNode(others, { flow: true }));
  });
}

/**
 * Blocking a host takes back an earlier "Allow a host" for it, and the other way round. The person may have added
 * hosts to the rules that these made, and what holds for those never changes.
 */
export function setHost(host: string, action: 'block' | 'allow'): RuleEdit {
  const name = `${action}.${host.replace(/[^\w.-]/g, '_').slice(-185)}`;
  const reason = action === 'block' ? 'a request to a host that you blocked' : 'a host that you allowed';
  const opposite = action === 'block' ? 'allow' : 'block';
  return (yaml) => {
    const { rules = [] } = parseRuleFile({ name: USER_RULES_NAME, content: yaml }).data;
    const listing = rules.filter(({ hosts }) => hosts?.some((listed) => isHost(listed, host)));
    const removals = listing
      .filter((entry) => entry.id.toLowerCase().startsWith(`${opposite}.`) && entry.action === opposite)
      .map((entry) => removeHost(entry, host));
    const rest = removals.reduce((text, edit) => edit(text), yaml);
    if (listing.some((entry) => entry.action === action && entry.enabled !== false && !entry.channels))
      return rest;
    const taken = new Set(
      rules
        .filter((entry) => !listing.includes(entry) || entry.hosts?.length !== 1)
        .map(({ id }) => id.toLowerCase()),
    );
    let id = name;
    for (let number = 2; taken.has(id); number++) id = `${name}_${number}`;
    const unset = { score: undefined, enabled: undefined, channels: undefined };
    return setFields(id, { reason, hosts: [host], action, ...unset })(rest);
  };
}
