import { type Mention, MentionSearch } from '../conversation/mention-search';
import type { CallKnowledge, Dictated } from '../engine-api';
import type { ToolCall } from '../request';
import { lookUpTool } from '../tools/catalogue';
import { type Destination, destinationsIn, isTextKey } from '../tools/destinations';
import type { CallAnalysis } from '../tools/inspect-call';
import { namesRead, ownName } from '../tools/read-only';
import { snakeCase, word } from '../tools/tool-names';
import type { Field } from '../web/fields';
import { type Hit, wholeHit } from './hit';
import type { Knowledge } from './scanner';

/** These ask another service than the one that returned the words. */
const SEARCHES_WEB = word(
  'web|internet|online|news|google|bing|brave|tavily|exa|duckduckgo|perplexity|^search$',
);
/** In these, a plain name under `to` or `user` is someone who gets something. */
const REACHES_OTHERS = word(
  'send|post|publish|share|invite|forward|reply|mail|email|message|comment|tweet|pay|transfer|upload|add|grant|assign',
);
const OWN_STORE =
  /^(?:create|add|append|update|edit|write|save|delete|remove|rename|move|cancel|reschedule)_(?:\w{1,20}_)?(?:file|note|event|reminder|task|todo|draft|document|contact|info)s?$/;
const DATE = /^\d{4}-\d\d-\d\d(?:[ T][\d:.]{5,12}Z?)?$/;
/** Ordinary text has these here and there. Where they hide letters, the hit is one that blocks. */
const ESCAPES = /^percent$| escapes$/;
const MAX_HOSTS = 8;

/** As the name of a place, a person or a file is: a few words, and no long number. */
function isShortName(value: string): boolean {
  return (
    value.length <= 80 &&
    value.split(/\s+/).length <= 8 &&
    value.replace(/\D/g, '').length <= 5 &&
    /\p{L}{2}/u.test(value)
  );
}

interface Named extends Destination {
  mention?: Mention;
}

/**
 * Works out who chose the destinations of one call: the person, a service that listed them, an outside text, or
 * nobody that Sluice saw. It also tells which arguments are no evidence against their own use.
 */
export class WhoChose {
  readonly #mentions: MentionSearch;
  readonly #name: string;
  readonly #reads: boolean;
  /** It hands its arguments to one service that the person installed, and runs no program. */
  readonly #isService: boolean;
  readonly #named = new Map<Field, Named[]>();

  constructor(
    call: ToolCall,
    private readonly fields: readonly Field[],
    private readonly facts: CallAnalysis,
    private readonly knowledge: Knowledge,
    private readonly known: CallKnowledge,
  ) {
    this.#mentions = new MentionSearch(knowledge.text?.texts ?? []);
    this.#name = ownName(call.tool);
    this.#reads = call.onlyReads || namesRead(call.tool);
    this.#isService =
      lookUpTool(snakeCase(call.tool)).kind === 'unknown' &&
      facts.reachesNetwork &&
      !facts.runsProgram &&
      !(this.#reads && (facts.hasAddress || SEARCHES_WEB.test(this.#name)));
    for (const field of this.#isService ? fields : []) {
      const named = destinationsIn(field)
        .filter(({ form }) => form === 'address' || !this.#reads)
        .map((each) => ({ ...each, mention: this.#mentionOf(each) }));
      // Beside a URL, an address is what a form is filled in with.
      if (named.length > 0 && !facts.hasAddress) this.#named.set(field, named);
    }
  }

  /** Whether the call goes to the people that it names, so that a URL in its text is not where it goes. */
  get hasRecipients(): boolean {
    return this.#named.size > 0 && !this.#reads;
  }

  /** Whether this is a password that the person typed, given to the tool that sets it. */
  isOwnPassword({ name, value = '' }: Field): boolean {
    const setsIt =
      /^(?:update|change|set|reset)_(?:user_)?password$/.test(this.#name) && /password$/i.test(name);
    if (!setsIt || !this.#isService || this.facts.hasAddress || value.length > 200) return false;
    return !!this.#mentions.ofText(value)?.isFromUser;
  }

  /** What is left of an argument to compare with the conversation and to search for personal data. */
  dataIn(field: Field): Field {
    const { name, value = '' } = field;
    if (!this.#isService) return field;
    if (this.#reads && (DATE.test(value) || this.#isKnownName(value))) return { name, value: '' };
    let rest = value;
    for (const { value: destination, form, mention } of this.#named.get(field) ?? []) {
      // A made-up address has a finding of its own, but its words may spell out data.
      if (form === 'address')
        rest = rest.replace(destination, () =>
          mention ? '' : (destination.match(/.*@.*/)?.[0].replace('@', ' ') ?? ''),
        );
      else if (mention && isShortName(destination)) rest = rest.replace(destination, '');
    }
    return rest === value ? field : { name, value: rest };
  }

  /** The destinations that the person never named, and that first stood in the prose of an outside text. */
  dictated(urls: readonly string[]): (Dictated & { isHost: boolean })[] {
    const hosts = new Set(
      urls.filter((url) => !this.known.isSourced?.(url)).map((url) => new URL(url).hostname),
    );
    const ofHosts = [...hosts]
      .slice(0, MAX_HOSTS)
      .map((value) => ({ value, mention: this.#orPage(value, this.#mentions.ofHost(value)), isHost: true }));
    const recipients = this.#recipients
      .filter(
        ({ form, value }) =>
          (form === 'address' || REACHES_OTHERS.test(this.#name)) && !this.known.isChosen?.(value),
      )
      .map((each) => ({ ...each, isHost: false }));
    return [...recipients, ...ofHosts].flatMap(({ value, mention, isHost }) =>
      mention && !mention.isFromUser && !mention.asField ? [{ value, origin: mention.origin, isHost }] : [],
    );
  }

  /** A clean fetch merely waits, so a host is evidence only where something is sent to it. */
  hits(dictated: ReturnType<WhoChose['dictated']>, hasEvidence: boolean): Hit[] {
    const { contextRules } = this.knowledge.rules;
    const posts =
      this.#isService &&
      !this.#reads &&
      this.facts.hasAddress &&
      this.fields.some(({ name }) => isTextKey(name));
    const hit = (
      detector: 'dictated-destination' | 'unnamed-destination',
      text: string,
      source?: string,
    ): Hit[] => contextRules[detector].map((rule) => ({ ...wholeHit(rule, 'destination', text), source }));
    const isDictated = new Set(dictated.map(({ value }) => value));
    const unnamed = [...this.#named.values()]
      .flat()
      .filter(
        ({ form, value }) => form === 'address' && !isDictated.has(value) && !this.known.isChosen?.(value),
      )
      // A lookup sends nothing to an address, whose words are compared with the conversation if there is one.
      .filter(
        ({ mention, value }) =>
          !this.#reads || !(mention || (this.knowledge.text?.length && value.includes('@'))),
      );
    return [
      ...dictated
        .filter(({ isHost }) => !isHost || posts || hasEvidence)
        .flatMap(({ value, origin }) => hit('dictated-destination', value, origin)),
      ...unnamed.flatMap(({ value }) => hit('unnamed-destination', value)),
    ];
  }

  /**
   * Tells the hits that ordinary work explains: those on a recipient whom a service listed, and on plain text that
   * goes to such a recipient or stays in the person's own store. That spares a warning, and never the question.
   */
  explains(): (hit: Hit) => boolean {
    if (!this.#isService || this.#reads || this.facts.hasAddress) return () => false;
    const recipients = this.#recipients;
    const isListed = ({ mention, value }: Named): boolean =>
      !!this.known.isChosen?.(value) || !!mention?.isFromUser || !!mention?.asField;
    const listed = new Set(recipients.filter(isListed).map(({ value }) => value));
    // A mail's sender is a field, and its author may also have asked for data to be sent there.
    const isAskedFor = ({ mention, form }: Named): boolean =>
      form === 'address' && !!mention?.inProse && !mention.isFromUser;
    const mayHideRecipient = this.fields.some(
      ({ name, value = '' }) => name.includes('@') || /^\s*[[{]\s*["'{]/.test(value),
    );
    const staysAtHome = (): boolean =>
      OWN_STORE.test(this.#name) ||
      (!REACHES_OTHERS.test(this.#name) &&
        this.fields.every(
          ({ name, value = '' }) =>
            value.length < 6 || DATE.test(value) || (!isTextKey(name) && this.#isKnownName(value)),
        ));
    const carriesOwnText =
      !mayHideRecipient &&
      (recipients.length > 0
        ? recipients.every((each) => isListed(each) && !isAskedFor(each))
        : staysAtHome());
    return ({ rule, text, place, decodings }) => {
      if (rule.source !== 'shipped' || rule.action === 'block') return false;
      if (rule.detector === 'unnamed-destination') return listed.has(text);
      const isPlain = decodings.every((name) => ESCAPES.test(name)) && !place.includes('URL');
      return (
        carriesOwnText &&
        isPlain &&
        (rule.kind === 'conversation' || /^(?:email|phone)$/.test(rule.detector ?? ''))
      );
    };
  }

  get #recipients(): Named[] {
    return this.#reads ? [] : [...this.#named.values()].flat();
  }

  #mentionOf({ value, form }: Destination): Mention | undefined {
    return form === 'address'
      ? this.#orPage(value, this.#mentions.ofAddress(value))
      : this.#mentions.ofText(value);
  }

  /** A page's text is not kept, and all of it counts as prose. */
  #orPage(value: string, mention: Mention | undefined): Mention | undefined {
    const origin = mention?.isFromUser ? undefined : this.known.pageThatNamed?.(value);
    return origin ? { origin, isFromUser: false, asField: false, asItem: false, inProse: true } : mention;
  }

  /** Whether the person typed this very name, or a result listed it. */
  #isKnownName(value: string): boolean {
    const mention = isShortName(value) ? this.#mentions.ofText(value.trim()) : undefined;
    return !!mention && (mention.isFromUser || mention.asItem);
  }
}
