"""A Gradio ChatInterface in front of an OpenAI-style model: gradio_chat.py PORT MODEL_ORIGIN."""

import json
import sys
from urllib.request import Request, urlopen

import gradio

port, model_origin = int(sys.argv[1]), sys.argv[2]


def reply(message, _history):
    body = json.dumps({"stream": True, "messages": [{"role": "user", "content": message}]}).encode()
    answer = ""
    with urlopen(Request(f"{model_origin}/v1/chat/completions", body)) as stream:
        for line in stream:
            if line.startswith(b"data: {"):
                answer += json.loads(line[6:])["choices"][0]["delta"].get("content", "")
                yield answer


gradio.ChatInterface(reply).launch(server_name="127.0.0.1", server_port=port, ssr_mode=False)
