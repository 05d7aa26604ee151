import { groupBy } from '../common/group-by';
import { type Fields, fields, items, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import type { LangChainMessages } from '../langgraph/messages';

/** The steps of DeerFlow's sub-agents, which the page loads when the person opens a task of an earlier visit. */
export class StoredSteps {
  /** By task, then by number: a long task comes in several pages. */
  private readonly tasks = new LazyMap<string, Map<unknown, Fields>>(() => new Map());

  constructor(private readonly messages: LangChainMessages) {}

  read(events: readonly unknown[]): void {
    const { messages } = this;
    const { transcript } = messages;
    const loaded = events
      .map(fields)
      .flatMap((event) => (event.event_type === 'subagent.step' ? [fields(event.content)] : []));
    for (const [task, added] of groupBy(loaded, (step) => string(step.task_id))) {
      const steps = this.tasks.of(task);
      for (const step of added) steps.set(step.message_index, step);
      const all = messagesOf([...steps.values()]);
      const before = messages.textUpTo(task);
      transcript.replay(
        () => {
          // Each reading has ids of its own, so that an earlier page counts again as what came before.
          for (const message of all) messages.read(message, `${task}/${steps.size}/`);
        },
        // What the other sub-agents wrote is not known.
        { startMissing: true, backdatedAfter: before },
      );
      if (before !== undefined) transcript.coverage(task, true);
    }
  }
}

/** Stored calls have no ids, but their results come in the same order. */
function messagesOf(steps: readonly Fields[]): Fields[] {
  /** By tool, the last call first. */
  let unanswered = new Map<unknown, Fields[]>();
  return steps.map(({ kind, text: content, truncated, tool_name: name, tool_calls: calls }, id) => {
    if (kind !== 'tool') {
      const made = items(calls).map((call, at) => ({ ...fields(call), id: `${id}-${at}` }));
      unanswered = groupBy<Fields, unknown>(made.toReversed(), (call) => call.name);
      return { type: 'ai', id, content, tool_calls: made };
    }
    const call = unanswered.get(name)?.pop();
    // Without all of its arguments, a call is as good as unseen.
    const callId = call?.args_truncated ? undefined : call?.id;
    return { type: 'tool', id, content, name, truncated, tool_call_id: callId };
  });
}
