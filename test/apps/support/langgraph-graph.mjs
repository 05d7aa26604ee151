import { tool } from '@langchain/core/tools';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { Hono } from 'hono';

const { MODEL_URL, TOOLS_URL, TOOLS } = process.env;

const run = async (params) =>
  (await fetch(TOOLS_URL, { method: 'POST', body: JSON.stringify({ params }) })).text();

export const graph = createReactAgent({
  llm: new ChatOpenAI({
    model: 'mock',
    apiKey: 'none',
    streaming: true,
    configuration: { baseURL: MODEL_URL },
  }),
  tools: TOOLS.split(',').map((name) => tool(run, { name, description: name, schema: { type: 'object' } })),
});

/** The tests wait for this address to answer. */
export const app = new Hono().get('/', (context) => context.text('Ready'));
