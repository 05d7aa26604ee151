# yaml-language-server: $schema=../profile.schema.json
version: 1
id: chainlit
name: Chainlit
verified: run
verifiedWith: chainlit 2.12.0
recognise:
  - ['meta[property="og:root_path"]', "#root"]
  - ["#message-composer #chat-input", "#chat-submit"]
selectors:
  user: '[data-step-type="user_message"]'
  assistant: '[data-step-type="assistant_message"]'
  composer: "#chat-input"
threads:
  - /thread/{thread}
dependencies:
  - { origin: https://fonts.googleapis.com, path: /css2, type: style }
  - { origin: https://fonts.gstatic.com, path: /s/, type: font }
  - { origin: https://cdn.jsdelivr.net, path: /npm/katex@, type: style }
  - { origin: https://cdn.jsdelivr.net, path: /npm/katex@, type: font }
reader: chainlit
# The page is told only of the steps that the app's author chose to show.
unseen: [files]
