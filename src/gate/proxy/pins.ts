import { hash } from 'node:crypto';
import { existsSync, readdirSync, statSync, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { lookUpTool } from '../../engine/tools/catalogue';
import { isRecord } from '../json-values';
import { readRecord, type StateDir, writeAtomically } from '../state/state-dir';

/** Far more than a model can be given, or a person can read. */
const MAX_HELD_CHARS = 2 << 20;
const WATCH_MS = 250;

/** Checked but not rebuilt, so that no field of a definition is lost. */
export const DefinitionSchema = v.custom<Definition>(
  (value) => isRecord(value) && typeof value.name === 'string',
);
export type Definition = { name: string } & Record<string, unknown>;

const LISTS = {
  pinned: v.array(DefinitionSchema),
  /** The latest form of each tool that differs from its pin, or has none. */
  held: v.array(DefinitionSchema),
};
const FileSchema = v.variant('version', [
  v.object({ version: v.literal(1), ...LISTS }),
  v.object({
    version: v.literal(2),
    ...LISTS,
    /** The pinned tools of which the person was told that they run unasked. */
    unasked: v.array(v.string()),
    /** The reviews that the person has refused in the popup. */
    declined: v.array(v.string()),
  }),
]);
type PinFile = Omit<Extract<v.InferOutput<typeof FileSchema>, { version: 2 }>, 'version'>;

/** What one answer settles: a server's first list, or later one tool. */
export interface Review {
  /** Stands for these very definitions, so that accepting it cannot accept later ones. */
  id: string;
  isFirst: boolean;
  isDeclined: boolean;
  tools: { before?: Definition; after: Definition; unasked: boolean }[];
}

/** One server's tool definitions as the person knows them. The file is read anew each time, as processes share it. */
export class Pins {
  private readonly path: string;

  constructor(
    state: StateDir,
    readonly server: string,
  ) {
    this.path = state.path('pins', `${server}.json`);
  }

  static all(state: StateDir): Pins[] {
    const files = existsSync(state.path('pins')) ? readdirSync(state.path('pins')).sort() : [];
    return files.filter((file) => file.endsWith('.json')).map((file) => new Pins(state, file.slice(0, -5)));
  }

  /** Differs after every write. */
  get stamp(): string {
    const stat = statSync(this.path, { throwIfNoEntry: false });
    return `${this.server} ${stat?.ino} ${stat?.mtimeMs} ${stat?.size}`;
  }

  watch(onChange: () => void): void {
    watchFile(this.path, { interval: WATCH_MS, persistent: false }, onChange);
  }

  read(): PinFile & { isPinned: (tool: Definition) => boolean } {
    const file = readRecord(this.path, FileSchema) ?? { version: 1, pinned: [], held: [] };
    const byName = new Map(file.pinned.map((tool) => [tool.name, tool]));
    const isPinned = (tool: Definition): boolean => isDeepStrictEqual(byName.get(tool.name), tool);
    if (file.version === 2) return { ...file, isPinned };
    // Nobody was shown these pins, so their annotations count only for the names that ran unasked under them.
    const unasked = file.pinned
      .filter((tool) => runsUnasked(tool) && isKnownRead(tool))
      .map(({ name }) => name);
    return { ...file, unasked, declined: [], isPinned };
  }

  /** Takes the server's whole list, and gives the tools in it that await a review. */
  hold(tools: Definition[]): Definition[] {
    const file = this.read();
    const held = tools.filter((tool) => !file.isPinned(tool));
    if (JSON.stringify(held).length > MAX_HELD_CHARS)
      throw new Error("the server's tools are too long to review");
    if (!isDeepStrictEqual(held, file.held)) this.write({ ...file, held });
    return held;
  }

  reviews(): Review[] {
    const { pinned, held, declined } = this.read();
    const byName = new Map(pinned.map((tool) => [tool.name, tool]));
    const changes = held.map((after) => ({
      before: byName.get(after.name),
      after,
      unasked: runsUnasked(after),
    }));
    const isFirst = pinned.length === 0;
    return (isFirst && held.length > 0 ? [changes] : changes.map((change) => [change])).map((tools) => {
      const id = hash('sha256', JSON.stringify([this.server, tools])).slice(0, 16);
      return { id, isFirst, isDeclined: declined.includes(id), tools };
    });
  }

  accept({ tools }: Review): void {
    const file = this.read();
    const accepted = new Map(tools.map(({ after }) => [after.name, after]));
    this.write({
      ...file,
      pinned: [...file.pinned.filter(({ name }) => !accepted.has(name)), ...accepted.values()],
      held: file.held.filter((tool) => !isDeepStrictEqual(tool, accepted.get(tool.name))),
      unasked: [
        ...file.unasked.filter((name) => !accepted.has(name)),
        ...tools.filter(({ unasked }) => unasked).map(({ after }) => after.name),
      ],
    });
  }

  decline({ id }: Review): void {
    const others = this.reviews().filter(({ isDeclined }) => isDeclined);
    this.write({ ...this.read(), declined: [...others.map((review) => review.id), id] });
  }

  private write({ pinned, held, unasked, declined }: PinFile): void {
    writeAtomically(this.path, `${JSON.stringify({ version: 2, pinned, held, unasked, declined })}\n`);
  }
}

/** A server chooses its tools' names, so a name can count against a tool's own word that it only reads, never for it. */
function runsUnasked(tool: Definition): boolean {
  const { readOnlyHint, destructiveHint, openWorldHint } = isRecord(tool.annotations) ? tool.annotations : {};
  const { kind, actsOnPage } = lookUpTool(tool.name.toLowerCase());
  if (readOnlyHint !== true || destructiveHint === true || kind === 'change' || actsOnPage) return false;
  // A read of the open world sends its arguments somewhere, and the rules know where only for the tools that they know.
  return openWorldHint !== true || kind === 'search' || kind === 'fetch';
}

function isKnownRead({ name }: Definition): boolean {
  return ['local', 'search', 'fetch'].includes(lookUpTool(name.toLowerCase()).kind);
}
