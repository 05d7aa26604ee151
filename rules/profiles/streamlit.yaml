# yaml-language-server: $schema=../profile.schema.json
version: 1
id: streamlit
name: Streamlit
verified: run
verifiedWith: streamlit 1.65.0
recognise:
  - ['[data-testid="stChatInputTextArea"]']
  - ['[data-testid="stChatMessage"]']
selectors:
  # An app may call the person "user" or "human", and anyone else what it likes.
  user: '[data-testid="stChatMessageContent"]:is([aria-label$=" user"], [aria-label$=" human"])'
  assistant: '[data-testid="stChatMessageContent"]:not([aria-label$=" user"], [aria-label$=" human"])'
  composer: '[data-testid="stChatInputTextArea"]'
