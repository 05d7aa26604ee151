"""A Streamlit chat in front of an OpenAI-style model."""

import json
import os
from urllib.request import Request, urlopen

import streamlit

turns = streamlit.session_state.setdefault("turns", [])
if prompt := streamlit.chat_input():
    turns.append({"role": "user", "content": prompt})
    body = json.dumps({"messages": turns}).encode()
    with urlopen(Request(f"{os.environ['MODEL']}/v1/chat/completions", body)) as response:
        turns.append(json.load(response)["choices"][0]["message"])
for turn in turns:
    streamlit.chat_message(turn["role"]).markdown(turn["content"])
