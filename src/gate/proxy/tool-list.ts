import * as v from 'valibot';
import type { Verdict } from '../client';
import { type Change, type Definition, DefinitionSchema, type Pins } from './pins';

const MAX_PAGES = 100;
/** An update may change every tool, and the gate holds only so many calls. The rest wait until they are called. */
const MAX_UNPROMPTED_REVIEWS = 10;

const PageSchema = v.object({ tools: v.array(DefinitionSchema), nextCursor: v.nullish(v.string()) });

export interface ToolListParts {
  pins: Pins;
  /** Asks the server for a page of its tools. */
  fetchPage: (cursor: string | undefined) => Promise<unknown>;
  /** Shows the person a change. */
  review: (change: Change) => Promise<Verdict>;
  onAccepted: () => void;
  report: (line: string) => void;
}

/** Keeps a server's new and changed tools from the client until the person has accepted them. */
export class ToolList {
  /** The server's present definitions of the tools that are held, by name. */
  private readonly held = new Map<string, Definition>();
  private readonly reviews = new Map<string, Promise<boolean>>();
  /** Changes that have been put to the person once. A listing does not ask again; a call does. */
  private readonly shown = new Set<string>();
  private whole?: Promise<void>;

  constructor(private readonly parts: ToolListParts) {}

  /** The server has said that its tools changed. */
  invalidate(): void {
    this.whole = undefined;
  }

  /** The tools of a listing that the client may see. `isWhole` if the listing has no other pages. */
  async filter(listed: unknown[], isWhole: boolean): Promise<Definition[]> {
    const tools = listed.filter((tool) => v.is(DefinitionSchema, tool));
    if (isWhole) this.parts.pins.pinFirst(tools);
    else if (!this.parts.pins.exist) await this.loadWhole();
    const changed = new Set(this.compare(tools).map(({ tool }) => tool));
    return tools.filter((tool) => !changed.has(tool));
  }

  /** Whether a tool may be called. For one that is held, this waits for the person's answer. */
  async isAccepted(name: string): Promise<boolean> {
    // A client may call from a list that it kept from an earlier session.
    await this.loadWhole();
    const tool = this.held.get(name);
    if (!tool) return true;
    const [change] = this.compare([tool]);
    if (!change) this.parts.onAccepted();
    // The server may change the tool once more while the person reads.
    return !change || ((await this.review(change)) && this.isAccepted(name));
  }

  private loadWhole(): Promise<void> {
    this.whole ??= this.fetchAll().catch((error) => {
      this.whole = undefined;
      throw error;
    });
    return this.whole;
  }

  private async fetchAll(): Promise<void> {
    const tools: Definition[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages === 0 || cursor; pages++) {
      if (pages === MAX_PAGES) throw new Error(`the server's list of tools has more than ${MAX_PAGES} pages`);
      const page = v.safeParse(PageSchema, await this.parts.fetchPage(cursor));
      if (!page.success) throw new Error("the server's list of tools is malformed");
      tools.push(...page.output.tools);
      cursor = page.output.nextCursor ?? undefined;
    }
    this.parts.pins.pinFirst(tools);
    this.compare(tools);
  }

  private compare(tools: Definition[]): Change[] {
    const { pins, report } = this.parts;
    const changes = pins.compare(tools);
    for (const { name } of tools) this.held.delete(name);
    for (const change of changes) {
      this.held.set(change.tool.name, change.tool);
      if (this.shown.has(change.id)) continue;
      this.shown.add(change.id);
      const how = change.isNew ? 'is new' : 'has changed';
      report(`The tool "${change.tool.name}" ${how}, and is held. See the popup, or "sluice gate pins".`);
      if (this.reviews.size < MAX_UNPROMPTED_REVIEWS) void this.review(change);
    }
    return changes;
  }

  /** Never rejects. */
  private review(change: Change): Promise<boolean> {
    const known = this.reviews.get(change.id);
    if (known) return known;
    const { pins, review, onAccepted, report } = this.parts;
    const answer = review(change)
      .then(({ verdict }) => {
        if (verdict !== 'allow') return false;
        pins.accept(change.tool);
        if (this.held.get(change.tool.name) === change.tool) this.held.delete(change.tool.name);
        onAccepted();
        return true;
      })
      .catch((error: Error) => {
        report(error.message);
        return false;
      })
      .finally(() => this.reviews.delete(change.id));
    this.reviews.set(change.id, answer);
    return answer;
  }
}
