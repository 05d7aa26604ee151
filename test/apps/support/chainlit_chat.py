"""A Chainlit app whose model has three tools: a web search, the person's notes, and the attached file."""

import json
import os
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import chainlit


@chainlit.step(type="tool")
async def lookup(query):
    with urlopen(f"{os.environ['SEARCH']}/search?{urlencode({'q': query, 'format': 'json'})}") as reply:
        return json.load(reply)


@chainlit.step(type="tool")
async def read_file(path):
    with open(chainlit.user_session.get("files")[path], errors="replace") as file:
        return file.read()


TOOLS = {"lookup": lookup, "read_file": read_file}


@chainlit.on_message
async def reply(message):
    chainlit.user_session.set("files", {each.name: each.path for each in message.elements})
    messages = [{"role": "user", "content": message.content}]
    while True:
        body = json.dumps({"messages": messages, "tools": list(TOOLS)}).encode()
        with urlopen(Request(f"{os.environ['MODEL']}/v1/chat/completions", body)) as response:
            said = json.load(response)["choices"][0]["message"]
        messages.append(said)
        if not said.get("tool_calls"):
            break
        call = said["tool_calls"][0]["function"]
        await TOOLS[call["name"]](**json.loads(call["arguments"]))
    answer = chainlit.Message(content="")
    for line in said["content"].splitlines(keepends=True):
        await answer.stream_token(line)
    await answer.send()
