import * as v from 'valibot';

/** Tools of an MCP server that stay hidden from the agent until the person accepts them. */
export const DefinitionReviewSchema = v.object({
  id: v.string(),
  server: v.string(),
  /** It is the server's whole first list. Otherwise it is one tool that is new or has changed. */
  isFirst: v.boolean(),
  tools: v.array(
    v.object({
      name: v.string(),
      /** Once accepted, its clean calls run without a question. */
      unasked: v.boolean(),
      /** The definition as text: the accepted one, if there is one, and the server's present one. */
      before: v.optional(v.string()),
      after: v.string(),
    }),
  ),
});
export type DefinitionReview = v.InferOutput<typeof DefinitionReviewSchema>;
